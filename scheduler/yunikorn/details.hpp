#pragma once

#include <any>
#include <cstdint>
#include <set>
#include <vector>

#include "scheduler/core/state/catalog.hpp"
#include "scheduler/core/state/pod_state.hpp"
#include "scheduler/yunikorn/config.hpp"

// What YuniKorn keeps in GroupSpec::details and Group::details.
namespace muster::yunikorn {

// The placeholders of one task group, and the pods that take over their room.
struct TaskGroupSpec {
  int count = 0;
  // The role and the class of new placeholders. Those of a dump have the other classes.
  std::uint32_t role = 0;
  std::vector<ClassId> placeholders;
  std::vector<ClassId> members;
  // For a task group that muster makes from a role: that role, and the class of placeholder for
  // each choice that an admitter can make for it. Empty for a task group that the job declares.
  std::uint32_t member_role = 0;
  std::vector<ClassId> placeholder_by_choice;
};

// What the schedulingPolicyParameters annotation says.
struct GangPolicy {
  Millis placeholder_timeout = 15 * kMinute;
  // The style Hard. Under Soft, the pods go on without placeholders.
  bool fails_on_timeout = false;
};

struct ApplicationSpec {
  std::vector<TaskGroupSpec> task_groups;
  GangPolicy policy;
  // For a job from a dump, when each of its pods was created, by ordinal.
  std::vector<Millis> dumped_pods_created;
};

// Requires: the spec is YuniKorn's.
[[nodiscard]] inline const ApplicationSpec& application_of(const GroupSpec& spec) {
  return *std::any_cast<ApplicationSpec>(&spec.details);
}

// Consecutive pods of one application that the shim hands to the core together.
struct PodBatch {
  // The Pod::sequence of the newest.
  std::uint64_t last_sequence = 0;
  bool is_placeholder = false;
  // Their creationTimestamp, which has whole seconds.
  Millis created = 0;
  // kNever while the application's state holds them back.
  Millis submit_at = kNever;
  bool is_submitted = false;
};

struct Reservation {
  PodRef pod;
  NodeId node{};
  Millis since = 0;
  // From then on, a pod of higher priority may preempt on the node all the same.
  Millis cancellable_at = kNever;
};

// What the shim and the core remember of one application.
struct ApplicationState {
  // The creationTimestamp of its first pod, or kNever before that.
  Millis created = kNever;
  // The Pod::sequence of its first pod that is no placeholder, and of the newest that was seen.
  std::uint64_t originator = 0;
  std::uint64_t last_seen = 0;
  // When the shim creates its placeholders or, if it is no gang, lets it run.
  Millis starts_at = kNever;
  // Oldest first. A batch with no pending pod may have been dropped.
  std::vector<PodBatch> batches;
  // Whether it has had a node or a reservation, and so has passed maxapplications.
  bool has_begun = false;
  // Whether the core has it as Running, after which a timeout takes only unused placeholders.
  bool is_running = false;
  bool has_replaced_placeholder = false;
  Millis times_out_at = kNever;
  // Since when it has had no pod, or kNever.
  Millis empty_since = kNever;
  std::vector<Reservation> reservations;
  // The Pod::sequence of each pending pod that has preempted, which it may do only once.
  std::set<std::uint64_t> preemptors;
};

}  // namespace muster::yunikorn
