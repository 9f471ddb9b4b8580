#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <any>
#include "base/diagnostics.hpp"
#include "models/kube/pod_group.hpp"

// What a cluster dump shows as existing at time 0.
namespace muster {

struct ExistingPod {
  enum class State : std::uint8_t { kPending, kBound, kRunning, kTerminating, kSucceeded, kFailed };

  std::string name;
  // An index into the job's roles.
  std::uint32_t role = 0;
  State state = State::kPending;
  std::string node;
  std::string nominated_node;
  // Relative to time 0, and so never positive.
  Millis created = 0;
  Millis started = 0;
  // Its place in the inputs, which orders pods of one second.
  std::size_t position = 0;
  // Whether it has a scheduling gate that nothing in a run would lift.
  bool stays_gated = false;

  [[nodiscard]] bool finished() const { return state >= State::kSucceeded; }
};

// An object in which a scheduler keeps a job: a PodGroup, or an admitter's record of the job.
struct ExistingGroup {
  std::string name;
  // The name of the scheduler whose kind of object it is.
  std::string scheduler;
  // Set if the scheduler's PodGroup has several versions.
  std::string api_version;
  PodGroup spec;
  std::string priority_class_name;
  GroupPhase phase = GroupPhase::kPending;
  // Whether its status gave the phase. If not, it is Running once its minimum is bound.
  bool reports_phase = false;
  // When an admitter let the job start, relative to time 0, if its status says so.
  std::optional<Millis> admitted_at;
  // What only that scheduler reads.
  std::any details;
};

// The pods of one PodGroup or one owner.
struct ExistingJob {
  // By the number that ends their names, or else by age.
  std::vector<ExistingPod> pods;
  // Its PodGroup, and its admitter's record of it. A job can have both.
  std::optional<ExistingGroup> group;
  std::optional<ExistingGroup> admission;
  Millis created = 0;
  // The name of its pods' controller, if they have one.
  std::string owner;
  // The object that its pods belong to, as an index into ClusterStatus::jobs.
  std::optional<std::size_t> job_object;
  bool is_daemon_set = false;
  // Whether a ReplicaSet or a StatefulSet owns its pods.
  bool is_service = false;
  // The name of that service's object, such as a Deployment.
  std::string service;
  // Whether its pods have several owners, and work only together. Of a service, it is one replica.
  bool runs_together = false;
  // Whether the job's admitter, if it has one, has let it start.
  bool is_admitted = false;

  // The PodGroup, or else the admitter's record. Null if the dump has neither.
  [[nodiscard]] const ExistingGroup* object() const {
    if (group) return &*group;
    return admission ? &*admission : nullptr;
  }
};

struct DaemonSet {
  std::string name;
  Origin origin;
  PodTemplate pod;
};

}  // namespace muster
