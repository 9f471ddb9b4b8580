#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "models/kube/pod_group.hpp"

// What a cluster dump shows as existing at time 0.
namespace muster {

struct ExistingPod {
  enum class State : std::uint8_t { kPending, kBound, kRunning, kTerminating, kSucceeded, kFailed };

  std::string name;
  // Into its job's roles.
  std::uint32_t role = 0;
  State state = State::kPending;
  std::string node;
  std::string nominated_node;
  // Relative to time 0, and so not above it.
  Millis created = 0;
  Millis started = 0;
  // Its place in the inputs, which orders pods of one second.
  std::size_t position = 0;

  [[nodiscard]] bool finished() const { return state >= State::kSucceeded; }
};

// A PodGroup object, or a Workload of Kueue's.
struct ExistingGroup {
  std::string name;
  // Whose kind of object it is.
  std::string scheduler = "volcano";
  PodGroup spec;
  std::string priority_class_name;
  GroupPhase phase = GroupPhase::kPending;
};

// The pods of one PodGroup or one owner.
struct ExistingJob {
  // In Volcano's task order.
  std::vector<ExistingPod> pods;
  std::optional<ExistingGroup> group;
  Millis created = 0;
  // The name of its pods' controller, if they have one.
  std::string owner;
  bool is_daemon_set = false;
  // It is past Kueue, if it has to pass that.
  bool is_admitted = false;
};

struct DaemonSet {
  std::string name;
  Origin origin;
  PodTemplate pod;
};

}  // namespace muster
