#include "scheduler/yunikorn/preemption/preemptor.hpp"

#include <algorithm>
#include <utility>

namespace muster::yunikorn {

void Preemptor::catch_up(Millis now) {
  const ChangeLog::Position end = cluster_->nodes().changes().end();
  if (std::exchange(seen_, end) == end && now < next_cancellation_) return;
  searches_.clear();
  changed_at_ = now;
  next_cancellation_ = kNever;
}

Preemption Preemptor::plan(PodId pod, std::size_t leaf, Millis now) {
  catch_up(now);
  const AskKind ask{leaf, (*cluster_)[pod].cls};
  const PinId pin = (*cluster_)[pod].pin;
  VictimSearch& search =
      searches_
          .try_emplace({ask, pin}, *cluster_, *cache_, *chooser_, *reservations_, ask, pin, now)
          .first->second;
  next_cancellation_ = std::min(next_cancellation_, search.next_cancellation());
  return search.plan(reservations_->node_of(pod));
}

void Preemptor::evict(const Preemption& preemption, PodId pod, Cycle& cycle) {
  for (const PodId victim : preemption.victims) {
    cache_->mark_preempted(victim);
    // YuniKorn does not see that a pod is terminating, and can choose it all the same.
    if (!(*cluster_)[victim].held()) continue;
    cluster_->terminate_pod(victim);
    cycle.evictions.push_back({victim, pod});
    // The shim lets an application run as soon as the core releases any of its pods, so a gang that
    // loses a placeholder waits for the others no longer.
    const GroupId group = (*cluster_)[victim].group;
    if (group != kNo<GroupId> && (*cluster_)[group].phase == GroupPhase::kInqueue)
      cluster_->set_phase(group, GroupPhase::kRunning);
  }
}

}  // namespace muster::yunikorn
