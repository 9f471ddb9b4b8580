#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include <any>
#include "base/time.hpp"
#include "models/kube/pod_group.hpp"
#include "scheduler/core/state/devices.hpp"
#include "scheduler/core/state/ids.hpp"

namespace muster {

enum class PodPhase : std::uint8_t { kPending, kBound, kRunning, kTerminating, kGone };

// The job and role that a pod belongs to. Schedulers read only the ordinal, which is the number
// that ends the pod's name.
struct PodOwner {
  JobId job{};
  std::uint32_t role = 0;
  std::uint32_t ordinal = 0;
};

struct Pod {
  ClassId cls{};
  GroupId group = kNo<GroupId>;
  NodeId node = kNo<NodeId>;
  // The nominatedNodeName of a pending pod.
  NodeId nominated = kNo<NodeId>;
  // The topology domain to which an admitter holds the pod. Its placer may use no other node.
  PinId pin = kNo<PinId>;
  PodPhase phase = PodPhase::kGone;
  // Stays set while the pod terminates.
  bool has_run = false;
  // The device that holds the pod's share of a GPU.
  Devices::Slot device = 0;
  PodOwner owner;
  // Order of creation. Unlike the PodId it is never reused.
  std::uint64_t sequence = 0;
  Millis bound_at = 0;

  [[nodiscard]] PodPhase phase_if_spared() const {
    return has_run ? PodPhase::kRunning : PodPhase::kBound;
  }
  // Whether the pod is on a node and is not terminating.
  [[nodiscard]] bool held() const {
    return phase == PodPhase::kBound || phase == PodPhase::kRunning;
  }
};

// A PodId that can tell when its slot has passed to another pod.
struct PodRef {
  PodId id{};
  std::uint64_t sequence = 0;
};

// A group's pods of one class, by state.
struct ClassCount {
  ClassId cls{};
  int pending = 0;
  // The pending pods that have a nominated node.
  int nominated = 0;
  int held = 0;
  int succeeded = 0;

  auto operator<=>(const ClassCount&) const = default;
};

using ClassCounts = boost::container::small_vector<ClassCount, 2>;

// The keys by which schedulers order groups of equal priority.
struct GroupAge {
  Millis created = 0;
  // Orders groups as their "namespace/name" would.
  std::uint64_t name_rank = 0;
  // The order in which their jobs were submitted, which a retry keeps.
  std::uint64_t arrival = 0;
};

// What an admitter has granted a job, and what the job's controller reports back to it.
struct Admission {
  using Choices = boost::container::small_vector<std::uint32_t, 2>;

  Millis admitted_at = kNever;
  // For each role, an index into AdmissionSpec::Role::classes. Empty if a dump does not say.
  Choices choices;
  // Since when the job's pods have not all been ready.
  Millis unready_since = 0;
  // The pods of the first role for which no work is left, so that their quota can be taken back.
  // They are taken from the roles in order.
  int reclaimable_pods = 0;
};

// A topology domain in which an admitter has set room aside for some pods of one pod set.
struct AssignedDomain {
  std::uint32_t pod_set = 0;
  PinId pin{};
  int count = 0;
  // How many pods are pinned to it now.
  int dealt = 0;
};

// A job as one scheduler sees it. A job that has both an admitter and a gang scheduler has a group
// for each. A pod is in the gang's group if it joins that, and in the admitter's until then.
struct Group {
  GroupSpecId spec = kNo<GroupSpecId>;
  JobId job{};
  GroupPhase phase = GroupPhase::kPending;
  GroupAge age;
  // Order of creation. Unlike the GroupId it is never reused.
  std::uint64_t sequence = 0;
  // In order of creation.
  std::vector<PodId> pods;
  ClassCounts class_counts;
  // Sums over `class_counts`.
  int pending = 0;
  int nominated = 0;
  int held = 0;
  // Pods that had finished in a dump. They are not in `pods`.
  int succeeded = 0;
  int failed = 0;
  // No pod has been bound or removed yet, so the group is equivalent to every other untouched group
  // with the same spec and class counts.
  bool untouched = true;
  // These three are set only in an admitter's group. `gang` is kNo while the job has no other.
  Admission admission;
  std::vector<AssignedDomain> domains;
  GroupId gang = kNo<GroupId>;
  // Set only in a gang scheduler's group: the admitter's group of the same job.
  GroupId admitted_by = kNo<GroupId>;
  // The state that only its scheduler reads. It is kept here so that a copy of the cluster has it.
  std::any details;

  [[nodiscard]] int size() const { return static_cast<int>(pods.size()) + succeeded + failed; }
  [[nodiscard]] bool exists() const { return spec != kNo<GroupSpecId>; }
};

}  // namespace muster
