#include "scheduler/volcano/actions/task_placement.hpp"

#include <algorithm>

#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/session/gang.hpp"

namespace muster::volcano {
namespace {

bool goes_on_after_failure(Session& session, const PlacementGoal& goal, const Untried& untried) {
  if (goal.is_queued_again && session.rules().is_ready(goal.group)) return true;
  const Cluster& cluster = session.cluster();
  if (goal.subgroup != nullptr) {
    return cluster.spec_of(goal.group).min_member != cluster[goal.group].size() &&
           goal.subgroup->minimum < goal.subgroup->size();
  }
  return is_worth_continuing(cluster, goal.group,
                             {untried.failed_tasks.data(), untried.failed_tasks.size()});
}

}  // namespace

Refusal place_tasks(Session& session, PlacementGoal goal, std::span<const PodId> tasks,
                    Untried& untried, Statement& statement) {
  const Cluster& cluster = session.cluster();
  const QueueId queue = cluster.spec_of(goal.group).queue;
  Session::NodeSearch& search = goal.search;
  auto& failed_tasks = untried.failed_tasks;
  Refusal first;
  const PodClass* failed_class = nullptr;
  while (!untried.empty()) {
    const PodId pod = tasks[untried.next++];
    const PodClass& cls = cluster.class_of(pod);
    if (const Refusal why = session.queues().check_room(queue, cls)) {
      first = first ? first : why;
      continue;
    }
    // Once a pod has found no node, the other pods of its task are skipped.
    const bool task_failed =
        !failed_tasks.empty() && std::ranges::count(failed_tasks, details_of(cls).task) > 0;
    if (task_failed && !details_of(cls).task.empty()) continue;
    session.tasks().note_prefiltered(pod);
    if (&cls == failed_class) continue;
    if (const auto choice = session.choose_node(pod, search)) {
      statement.place(pod, *choice);
      failed_class = nullptr;
      if (session.rules().is_ready(goal.group, goal.subgroup)) break;
      if (const HyperNodes* all = session.hypernodes(); all != nullptr && !search.peers.empty())
        search.near = all->common_to(all->leaf_of(choice->node), search.near);
      continue;
    }
    if (!first) {
      first = search.within == DomainTree::kRoot
                  ? session.chooser().why_no_node(cluster[pod].cls, cluster[pod].pin)
                  : Refusal{Reason::kTopology};
    }
    failed_class = cluster[pod].pin == kNo<PinId> ? &cls : nullptr;
    if (!task_failed) failed_tasks.emplace_back(details_of(cls).task);
    if (!goes_on_after_failure(session, goal, untried)) break;
  }
  return first;
}

}  // namespace muster::volcano
