#include "scheduler/volcano/backfill.hpp"

#include "scheduler/volcano/statement.hpp"

namespace muster::volcano {

void backfill(Session& session, const Backlog& waiting) {
  std::vector<PodId> tasks;
  session.walk_queue_by_queue(waiting, [&](GroupId group) {
    tasks.clear();
    session.rules().list_tasks(group, Rules::Tasks::kBestEffort, tasks);
    Statement statement(session);
    for (const PodId pod : tasks) {
      const ClassId cls = session.cluster()[pod].cls;
      if (const auto node = session.chooser().best_node(cls)) {
        statement.place(pod, {*node, true});
      } else {
        session.refuse(group, session.chooser().why_no_node(cls));
      }
    }
    if (statement.size() == 0) return session.refused();
    if (session.rules().is_ready(group)) statement.commit();
    statement.hold();
    return Verdict::kServed;
  });
}

}  // namespace muster::volcano
