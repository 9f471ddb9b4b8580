#include "models/pod_group.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace muster {
namespace {

// Volcano's job controller sums the first `count` pods, taking roles by priority.
ResourceList first_pods(std::span<const Role* const> members, int count) {
  std::vector<const Role*> roles(members.begin(), members.end());
  std::ranges::stable_sort(roles, std::greater(),
                           [](const Role* role) { return role->pod.priority; });
  ResourceList sum;
  for (const Role* role : roles) {
    const int taken = std::min(count, role->replicas);
    add_to(sum, requests_of(role->pod), taken);
    count -= taken;
  }
  return sum;
}

ResourceList declared_minimum(const JobForm& form) {
  ResourceList sum;
  for (const Role& role : form.roles) add_to(sum, requests_of(role.pod), role.replicas);
  ResourceList minimum = form.stated_minimum;
  for (const auto& [resource, amount] : sum) {
    const bool basic = resource == kCpuName || resource == kMemoryName;
    if (form.summed == JobForm::Summed::kAll ||
        (form.summed == JobForm::Summed::kCpuAndMemory && basic)) {
      minimum.emplace(resource, amount);
    }
  }
  return minimum;
}

}  // namespace

std::string_view name_of(GroupPhase phase) {
  constexpr std::array<std::string_view, 5> kNames = {"Pending", "Inqueue", "Running", "Unknown",
                                                      "Completed"};
  return kNames.at(static_cast<std::size_t>(phase));
}

PodGroup pod_group_for(const JobForm& form, std::span<const Role* const> members) {
  if (form.grouping == Grouping::kDeclared) return {.min_resources = declared_minimum(form)};
  if (form.grouping == Grouping::kWholeMinimum && members.size() == form.roles.size()) {
    return {.min_member = form.min_workers, .min_resources = first_pods(members, form.min_workers)};
  }
  // Executors are owned by their driver, so they join the group that was made for it.
  return {.min_resources = requests_of(members.front()->pod)};
}

}  // namespace muster
