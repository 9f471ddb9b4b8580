#include "scheduler/volcano/actions/backfill.hpp"

#include "scheduler/volcano/session/statement.hpp"

namespace muster::volcano {
namespace {

// Backfill unpipelines the best-effort pods that preempt or reclaim has pipelined.
void unpipeline(GroupId group, Session& session) {
  Cluster& cluster = session.cluster();
  if (cluster[group].nominated == 0) return;
  Transaction trial(cluster);
  for (const PodId pod : cluster[group].pods) {
    if (cluster[pod].nominated == kNo<NodeId> || !cluster.class_of(pod).best_effort()) continue;
    trial.withdraw(pod);
    session.tasks().note_step(pod, kNo<NodeId>);
    session.queues().charge(cluster.spec_of(group).queue, cluster.class_of(pod), -1);
  }
  session.hold(std::move(trial));
}

}  // namespace

void backfill(Session& session, const Backlog& waiting) {
  std::vector<PodId> tasks;
  session.walk_queue_by_queue(waiting, [&](GroupId group) {
    unpipeline(group, session);
    tasks.clear();
    session.rules().list_tasks(group, PluginTiers::Tasks::kBestEffort, tasks);
    Statement statement(session);
    for (const PodId pod : tasks) {
      session.tasks().note_prefiltered(pod);
      const ClassId cls = session.cluster()[pod].cls;
      const GroupDetails& details = details_of(session.cluster().spec_of(group));
      const bool packs = !limit_of(details, session.cluster().class_of(pod));
      const PinId pin = session.cluster()[pod].pin;
      if (const auto node = session.best_node(cls, pin, {.packs = packs})) {
        statement.place(pod, {*node, true});
      } else {
        session.refuse(group, session.chooser().why_no_node(cls, pin));
      }
    }
    if (statement.size() == 0) return session.refused();
    if (session.rules().is_ready(group)) statement.commit();
    statement.hold();
    return JobOutcome::kServed;
  });
}

}  // namespace muster::volcano
