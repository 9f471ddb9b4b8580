#pragma once

#include <any>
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
};

// Requires: the spec is YuniKorn's.
[[nodiscard]] inline const ApplicationSpec& application_of(const GroupSpec& spec) {
  return *std::any_cast<ApplicationSpec>(&spec.details);
}

// When the application was first given a node, or kNever.
[[nodiscard]] inline Millis first_allocation_of(const Group& group) {
  const auto* time = std::any_cast<Millis>(&group.details);
  return time != nullptr ? *time : kNever;
}

}  // namespace muster::yunikorn
