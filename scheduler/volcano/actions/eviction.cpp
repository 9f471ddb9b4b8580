#include "scheduler/volcano/actions/eviction.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "scheduler/volcano/actions/evictor.hpp"
#include "scheduler/volcano/session/nominations.hpp"

namespace muster::volcano {
namespace {

// What came of each of a job's pending pods, in task order: nothing for a pod that was not
// eligible. It ends where the action stopped.
using Tries = std::vector<std::optional<Evictor::Room>>;

// A job's nominations in task order, each with whether its pod is prefiltered.
using NominationKey = std::vector<std::pair<std::optional<Nomination>, bool>>;

std::vector<GroupId> starving_in(QueueId queue, const Backlog& sized, const Backlog& best_effort,
                                 const PluginTiers& rules) {
  std::set<std::pair<JobKey, GroupId>> ordered;
  for (const Backlog* backlog : {&sized, &best_effort}) {
    for (const auto& [signature, bucket] : backlog->buckets(queue)) {
      for (const Backlog::Item& item : bucket) {
        if (rules.is_starving(item.group)) ordered.emplace(rules.key_of(item.group), item.group);
      }
    }
  }
  std::vector<GroupId> groups;
  groups.reserve(ordered.size());
  for (const auto& [key, group] : ordered) groups.push_back(group);
  return groups;
}

// Tries leave the same traces whether their statement is committed or discarded. Returns whether
// they bear on a nomination of this cycle.
bool note_tries(const std::vector<PodId>& tasks, const Tries& tries, TaskStates& states) {
  bool bear = false;
  for (std::size_t i = 0; i < tries.size(); ++i) {
    const std::optional<Evictor::Room>& room = tries[i];
    if (!room) continue;
    states.note_prefiltered(tasks[i]);
    if (room->node == kNo<NodeId>) continue;
    bear |= room->nominates || states.cleared_nodes().contains(tasks[i]);
    states.note_step(tasks[i], room->nominates ? room->node : kNo<NodeId>);
  }
  return bear;
}

struct FailedTries {
  Tries tries;
  bool bear_on_nominations = false;
};

// Calls `serve` for each group. After a failure, equivalent groups get the same traces without
// being tried, until some group succeeds or changes a node's score.
template <typename Serve>
void serve_each(const std::vector<GroupId>& groups, Session& session, Serve serve) {
  const Cluster& cluster = session.cluster();
  std::map<std::pair<Backlog::Signature, NominationKey>, FailedTries> failed;
  std::vector<PodId> tasks;
  for (const GroupId id : groups) {
    const Group& group = cluster[id];
    const auto list_tasks = [&] {
      if (tasks.empty()) session.rules().list_tasks(id, PluginTiers::Tasks::kAll, tasks);
    };
    tasks.clear();
    if (has_nominations(cluster, id)) list_tasks();
    NominationKey nominations;
    for (const PodId pod : tasks)
      nominations.emplace_back(nomination_of(cluster, pod), session.tasks().is_prefiltered(pod));
    const Backlog::Signature signature{
        group.spec, group.class_counts,
        group.untouched && !cluster.has_pins(id) ? kNo<GroupId> : id};
    const auto [entry, is_new] = failed.try_emplace({signature, std::move(nominations)});
    auto& [tries, bear_on_nominations] = entry->second;
    if (!is_new && tasks.empty() && !bear_on_nominations) continue;
    list_tasks();
    const int unlisted = session.tasks().unlisted_count();
    const bool served = is_new && serve(id, tasks, tries);
    bear_on_nominations = note_tries(tasks, tries, session.tasks());
    if (served || session.tasks().unlisted_count() != unlisted) failed.clear();
  }
}

void evict_for_jobs(const std::vector<GroupId>& groups, Session& session, VictimScope scope) {
  Evictor evictor(session, scope);
  serve_each(groups, session, [&](GroupId group, const std::vector<PodId>& tasks, Tries& tries) {
    Statement statement(session);
    ClassId failed_class = kNo<ClassId>;
    for (const PodId pod : tasks) {
      if (!session.rules().is_starving(group)) break;
      std::optional<Evictor::Room>& room = tries.emplace_back();
      if (!evictor.is_eligible(pod)) continue;
      const ClassId cls = session.cluster()[pod].cls;
      room = cls == failed_class ? Evictor::Room{} : evictor.make_room(pod, statement);
      failed_class =
          room->node == kNo<NodeId> && !session.cluster().has_pins(group) ? cls : kNo<ClassId>;
    }
    if (statement.size() == 0 || !session.rules().is_pipelined(group, session.cycle().now))
      return false;
    const bool evicts = statement.has_evictions();
    statement.commit();
    // If the job waits for no terminating pod and allocate has refused it, allocate's reason is
    // kept.
    if (evicts || session.awaits_terminating_pods(group)) {
      session.refuse(group, {Reason::kVacating});
    } else if (!session.has_allocated()) {
      session.refuse(group, {Reason::kActionOrder});
    }
    return true;
  });
}

void evict_within_jobs(const std::vector<GroupId>& groups, Session& session) {
  Evictor evictor(session, VictimScope::kOwnJob);
  serve_each(groups, session, [&](GroupId, const std::vector<PodId>& tasks, Tries& tries) {
    Statement statement(session);
    for (const PodId pod : tasks) {
      if (!evictor.is_eligible(pod)) break;
      const Evictor::Room room = evictor.make_room(pod, statement);
      tries.emplace_back(room);
      if (room.node == kNo<NodeId>) break;
    }
    const bool any = statement.size() > 0;
    statement.commit();
    return any;
  });
}

}  // namespace

void preempt(Session& session, const Backlog& sized, const Backlog& best_effort) {
  for (const QueueId queue : session.queues_in_order()) {
    std::vector<GroupId> starving = starving_in(queue, sized, best_effort, session.rules());
    std::erase_if(starving, [&](GroupId group) { return has_topology(session.cluster(), group); });
    if (starving.empty()) continue;
    evict_for_jobs(starving, session, VictimScope::kOwnQueue);
    evict_within_jobs(starving, session);
  }
}

void reclaim(Session& session, const Backlog& sized, const Backlog& best_effort) {
  if (session.queues().active().size() < 2) return;
  for (const QueueId queue : session.queues_in_order()) {
    if (session.queues().is_overused(queue)) continue;
    evict_for_jobs(starving_in(queue, sized, best_effort, session.rules()), session,
                   VictimScope::kOtherQueues);
  }
}

}  // namespace muster::volcano
