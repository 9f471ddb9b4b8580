#include "scheduler/volcano/actions/enqueue.hpp"

namespace muster::volcano {

void enqueue(Session& session, const Backlog& pending, bool gated) {
  session.walk_queue_by_queue(pending, [&](GroupId group) {
    const GroupSpec& spec = session.cluster().spec_of(group);
    const bool overdue = session.cycle().now >= session.rules().overdue_from(group);
    if (const Refusal why = gated ? session.queues().check_admission(spec, overdue) : Refusal{}) {
      session.refuse(group, why);
      return JobOutcome::kRefused;
    }
    session.queues().admit(spec);
    session.cluster().set_phase(group, GroupPhase::kInqueue);
    session.cycle().admitted.push_back(group);
    return JobOutcome::kServed;
  });
}

}  // namespace muster::volcano
