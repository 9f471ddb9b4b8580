#include "models/kube/pod_group.hpp"

#include <algorithm>
#include <array>
#include <vector>
#include "base/text.hpp"

namespace muster {
namespace {

using Sum = GroupRule::Sum;

// Each task's own minimum comes first, if the count covers them all. The rest go by priority.
ResourceList first_pods(const GroupRule& rule, std::span<const Role* const> members, int count) {
  std::vector<const Role*> roles(members.begin(), members.end());
  std::ranges::stable_sort(roles, std::greater(),
                           [](const Role* role) { return role->pod.priority; });
  std::int64_t reserved = 0;
  for (const auto& [task, minimum] : rule.min_task_member) reserved += minimum;
  const bool by_task = reserved <= count;
  if (by_task) count -= static_cast<int>(reserved);
  ResourceList sum;
  for (const Role* role : roles) {
    const auto minimum = std::ranges::find_if(rule.min_task_member, [&](const auto& task) {
      return lower_case(task.first) == role->name;
    });
    const int own = by_task && minimum != rule.min_task_member.end() ? minimum->second : 0;
    const int more = std::min(count, role->replicas - own);
    if (own + more > 0) add_to(sum, role->counted.value_or(requests_of(role->pod)), own + more);
    count -= more;
  }
  return sum;
}

ResourceList summed_minimum(const JobTemplate& job_template, std::span<const Role* const> members,
                            int count) {
  const Sum sum = job_template.group.sum;
  if (sum == Sum::kFirstPods) return first_pods(job_template.group, members, count);
  if (sum == Sum::kNothing) return {};
  ResourceList all;
  for (const Role& role : job_template.roles) {
    if (role.replicas > 0) add_to(all, role.counted.value_or(requests_of(role.pod)), role.replicas);
  }
  std::erase_if(all, [&](const auto& entry) {
    return sum != Sum::kAllPods && entry.first != kCpuName && entry.first != kMemoryName;
  });
  return all;
}

}  // namespace

std::string_view name_of(GroupPhase phase) {
  constexpr std::array<std::string_view, 5> kNames = {"Pending", "Inqueue", "Running", "Unknown",
                                                      "Completed"};
  return kNames.at(static_cast<std::size_t>(phase));
}

bool has_own_group(const JobTemplate& job_template, std::size_t members) {
  return job_template.group.kind == GroupRule::Kind::kDeclared ||
         (job_template.group.kind == GroupRule::Kind::kWholeMinimum &&
          members == job_template.roles.size());
}

PodGroup pod_group_for(const JobTemplate& job_template, std::span<const Role* const> members) {
  // Executors are owned by their driver, so they join the group that was made for it.
  if (!has_own_group(job_template, members.size()))
    return {.min_resources = without_claimed_devices(requests_of(members.front()->pod))};
  const GroupRule& rule = job_template.group;
  const int count = rule.min_member.value_or(
      rule.kind == GroupRule::Kind::kDeclared ? 1 : job_template.minimum().all());
  ResourceList minimum = rule.stated;
  minimum.merge(without_claimed_devices(summed_minimum(job_template, members, count)));
  return {.min_member = count,
          .min_resources = std::move(minimum),
          .min_task_member = rule.min_task_member,
          .timeout = rule.permit_timeout,
          .layout = rule.layout};
}

}  // namespace muster
