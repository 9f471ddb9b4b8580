#include "scheduler/volcano/enqueue.hpp"

namespace muster::volcano {

void enqueue(Session& session, const Backlog& pending, bool gated) {
  session.walk_queue_by_queue(pending, [&](GroupId group) {
    const GroupSpec& spec = session.cluster().spec_of(group);
    const bool overdue = session.turn().now >= session.rules().overdue_from(group);
    if (const Refusal why = gated ? session.queues().check_admission(spec, overdue) : Refusal{}) {
      session.refuse(group, why);
      return Verdict::kRefused;
    }
    session.queues().admit(spec);
    session.cluster().set_phase(group, GroupPhase::kInqueue);
    session.turn().admitted.push_back(group);
    return Verdict::kServed;
  });
}

}  // namespace muster::volcano
