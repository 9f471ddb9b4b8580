#include "scheduler/volcano/session/gang.hpp"

#include <algorithm>
#include "scheduler/volcano/details.hpp"

namespace muster::volcano {
namespace {

// `counted` gives how many of a ClassCount's pending pods count towards the minimums.
template <typename Count>
bool reaches_minimums(const Cluster& cluster, GroupId id, Count counted) {
  const auto sum_over = [&](const std::string* task) {
    int sum = 0;
    for (const ClassCount& class_count : cluster[id].class_counts) {
      const PodClass& cls = cluster.catalog()[class_count.cls];
      if (task == nullptr || details_of(cls).task == *task)
        sum += class_count.held + class_count.succeeded + counted(class_count, cls);
    }
    return sum;
  };
  const GroupSpec& spec = cluster.spec_of(id);
  return sum_over(nullptr) >= spec.min_member &&
         std::ranges::all_of(details_of(spec).task_minimums, [&](const auto& task) {
           return sum_over(&task.first) >= task.second;
         });
}

}  // namespace

bool is_valid(const Cluster& cluster, GroupId group) {
  return reaches_minimums(cluster, group, [](const ClassCount& class_count, const PodClass&) {
    return class_count.pending;
  });
}

bool is_ready(const Cluster& cluster, GroupId group) {
  return reaches_minimums(cluster, group, [](const ClassCount& class_count, const PodClass& cls) {
    return cls.best_effort() ? class_count.pending - class_count.nominated : 0;
  });
}

bool is_pipelined(const Cluster& cluster, GroupId group) {
  return reaches_minimums(cluster, group, [](const ClassCount& class_count, const PodClass& cls) {
    return cls.best_effort() ? class_count.pending : class_count.nominated;
  });
}

GroupPhase phase_after_cycle(const Cluster& cluster, GroupId id, bool with_gang_plugin) {
  const Group& group = cluster[id];
  const int minimum = cluster.spec_of(id).min_member;
  if (group.held >= std::max(minimum, 1)) return GroupPhase::kRunning;
  const auto count = [&](PodPhase phase) {
    return std::ranges::count(group.pods, phase, [&](PodId pod) { return cluster[pod].phase; });
  };
  const auto on_nodes = group.held + count(PodPhase::kTerminating);
  const bool scheduled = on_nodes + group.succeeded + group.failed >= minimum;
  // A gang that is below its minimum only because pods are terminating does not become Unknown yet.
  const bool winding_down = scheduled && on_nodes > group.held && group.pending == 0;
  if (with_gang_plugin && !is_ready(cluster, id) && !winding_down &&
      count(PodPhase::kRunning) > 0) {
    return GroupPhase::kUnknown;
  }
  if (scheduled) return on_nodes == 0 ? GroupPhase::kCompleted : GroupPhase::kRunning;
  return group.phase == GroupPhase::kInqueue ? GroupPhase::kInqueue : GroupPhase::kPending;
}

}  // namespace muster::volcano
