#include "scheduler/volcano/backfill.hpp"

#include "scheduler/volcano/gang.hpp"

namespace muster::volcano {

void backfill(Session& session, const Backlog& waiting) {
  Cluster& cluster = session.cluster();
  std::vector<PodId> tasks;
  session.walk_queue_by_queue(waiting, [&](GroupId group) {
    tasks.clear();
    list_tasks(cluster, group, true, tasks);
    Transaction trial(cluster);
    for (const PodId pod : tasks) {
      if (const auto node = session.find_node_now(cluster[pod].cls)) {
        trial.place(pod, *node);
      } else {
        session.refuse(group, session.why_no_node(cluster[pod].cls));
      }
    }
    if (trial.empty()) return Verdict::kRefused;
    if (is_ready(cluster, group)) trial.commit(session.turn());
    session.hold(std::move(trial));
    return Verdict::kServed;
  });
}

}  // namespace muster::volcano
