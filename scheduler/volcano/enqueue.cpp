#include "scheduler/volcano/enqueue.hpp"

namespace muster::volcano {

void enqueue(Session& session, const Backlog& pending) {
  session.walk_queue_by_queue(pending, [&](GroupId group) {
    const GroupSpec& spec = session.cluster().spec_of(group);
    if (const Refusal why = session.queues().check_admission(spec)) {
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
