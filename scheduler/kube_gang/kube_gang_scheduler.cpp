#include "scheduler/kube_gang/kube_gang_scheduler.hpp"

namespace muster::kube_gang {

KubeGangScheduler::AttemptResult KubeGangScheduler::attempt(GroupId group, Cycle& cycle) {
  kube::GangAttempt gang = begin_attempt(group, cycle.now);
  if (gang.assigned() + gang.preempting() < cluster().spec_of(group).min_member) {
    release(gang, group, cycle);
    return {gang.refusal()};
  }
  // If one pod has to preempt, all wait on their nominated nodes.
  if (gang.preempting() > 0) {
    gang.hold(cycle);
    return {{Reason::kVacating}};
  }
  bind(gang, group, cycle);
  return {gang.refusal()};
}

}  // namespace muster::kube_gang
