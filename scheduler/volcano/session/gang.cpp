#include "scheduler/volcano/session/gang.hpp"

#include <algorithm>
#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/topology/subgroups.hpp"

namespace muster::volcano {
namespace {

// The members of one task, or of all if `task` is null. `counted` gives how many of a ClassCount's
// pending pods count.
template <typename Count>
int count_members(const Cluster& cluster, GroupId id, const std::string* task, Count counted) {
  int sum = 0;
  for (const ClassCount& class_count : cluster[id].class_counts) {
    const PodClass& cls = cluster.catalog()[class_count.cls];
    if (task == nullptr || details_of(cls).task == *task)
      sum += class_count.held + class_count.succeeded + counted(class_count, cls);
  }
  return sum;
}

template <typename Count>
bool reaches_minimums(const Cluster& cluster, GroupId id, Count counted) {
  const GroupSpec& spec = cluster.spec_of(id);
  return count_members(cluster, id, nullptr, counted) >= spec.min_member &&
         std::ranges::all_of(details_of(spec).task_minimums, [&](const auto& task) {
           return count_members(cluster, id, &task.first, counted) >= task.second;
         });
}

constexpr auto kReadyWhilePending = [](const ClassCount& class_count, const PodClass& cls) {
  return cls.best_effort() ? class_count.pending - class_count.nominated : 0;
};

constexpr auto kPipelinedWhilePending = [](const ClassCount& class_count, const PodClass& cls) {
  return cls.best_effort() ? class_count.pending : class_count.nominated;
};

// Whether each policy has its minSubGroups, of the subgroups that pass `counts`.
template <typename Test>
bool has_min_subgroups(const Cluster& cluster, GroupId id, Test counts) {
  const std::vector<SubGroupRule>& rules = details_of(cluster.spec_of(id)).subgroups;
  if (rules.empty()) return true;
  const std::vector<SubGroup> subgroups = subgroups_of(cluster, id);
  int position = -1;
  return std::ranges::all_of(rules, [&](const SubGroupRule& rule) {
    ++position;
    return rule.policy.min_subgroups <= std::ranges::count_if(subgroups, [&](const SubGroup& each) {
             return each.key.first == position && counts(each);
           });
  });
}

}  // namespace

int short_of_min_member(const Cluster& cluster, GroupId group) {
  return cluster.spec_of(group).min_member -
         count_members(cluster, group, nullptr, kPipelinedWhilePending);
}

bool is_valid(const Cluster& cluster, GroupId group) {
  return reaches_minimums(
             cluster, group,
             [](const ClassCount& class_count, const PodClass&) { return class_count.pending; }) &&
         has_min_subgroups(cluster, group, [](const SubGroup&) { return true; });
}

bool has_min_member(const Cluster& cluster, GroupId group) {
  return count_members(cluster, group, nullptr, kReadyWhilePending) >=
         cluster.spec_of(group).min_member;
}

bool is_ready(const Cluster& cluster, GroupId group) {
  return reaches_minimums(cluster, group, kReadyWhilePending) &&
         has_min_subgroups(cluster, group, [&](const SubGroup& each) {
           return each.placed(cluster) >= each.minimum;
         });
}

bool is_pipelined(const Cluster& cluster, GroupId group) {
  return reaches_minimums(cluster, group, kPipelinedWhilePending) &&
         has_min_subgroups(cluster, group, [&](const SubGroup& each) {
           return each.placed_or_pipelined(cluster) >= each.minimum;
         });
}

bool is_worth_continuing(const Cluster& cluster, GroupId id,
                         std::span<const std::string_view> failed_tasks) {
  const Group& group = cluster[id];
  const GroupSpec& spec = cluster.spec_of(id);
  if (spec.min_member >= group.size()) return false;
  const auto has_failed = [&](std::string_view task) {
    return std::ranges::find(failed_tasks, task) != failed_tasks.end();
  };
  if (details_of(spec).ignores_task_minimums) {
    int possible = group.held + group.succeeded;
    for (const ClassCount& class_count : group.class_counts) {
      if (!has_failed(details_of(cluster.catalog()[class_count.cls]).task))
        possible += class_count.pending - class_count.nominated;
    }
    return possible >= spec.min_member;
  }
  return std::ranges::all_of(details_of(spec).task_minimums, [&](const auto& task) {
    return !has_failed(task.first) ||
           count_members(cluster, id, &task.first, kReadyWhilePending) >= task.second;
  });
}

GroupPhase phase_after_cycle(const Cluster& cluster, GroupId id, int binding,
                             bool with_gang_plugin) {
  const Group& group = cluster[id];
  const int minimum = cluster.spec_of(id).min_member;
  if (group.held - binding >= std::max(minimum, 1)) return GroupPhase::kRunning;
  const auto runs = [&](PodId pod) { return cluster[pod].phase == PodPhase::kRunning; };
  const int terminating = static_cast<int>(group.pods.size()) - group.held - group.pending;
  const int on_nodes = group.held - binding + terminating;
  const bool scheduled = on_nodes + group.succeeded + group.failed >= minimum;
  // A gang that is below its minimum only because pods are terminating does not become Unknown yet.
  const bool winding_down = scheduled && terminating > 0 && group.pending == 0;
  if (with_gang_plugin && count_members(cluster, id, nullptr, kReadyWhilePending) < minimum &&
      !winding_down && std::ranges::any_of(group.pods, runs)) {
    return GroupPhase::kUnknown;
  }
  if (scheduled) return on_nodes == 0 ? GroupPhase::kCompleted : GroupPhase::kRunning;
  return group.phase == GroupPhase::kInqueue ? GroupPhase::kInqueue : GroupPhase::kPending;
}

}  // namespace muster::volcano
