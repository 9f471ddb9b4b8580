#include "scheduler/kube/kube_scheduler.hpp"

#include <algorithm>

#include "scheduler/transaction.hpp"

namespace muster::kube {

KubeScheduler::KubeScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster),
      id_(id),
      policy_(cluster),
      chooser_(cluster, policy_),
      preemption_(cluster, policy_, chooser_),
      queue_(cluster) {}

Millis KubeScheduler::next_turn(Millis now) const {
  const bool relieved = queue_.has_sleepers() && cluster_->relief() != relief_seen_;
  return relieved || !cluster_->inbox(id_).empty() ? now : kNever;
}

void KubeScheduler::take_turn(Turn& turn) {
  newcomers_.clear();
  cluster_->inbox(id_).read_pods([&](PodRef pod) {
    queue_.add(pod);
    newcomers_.push_back(pod);
  });
  while (true) {
    if (std::exchange(relief_seen_, cluster_->relief()) != cluster_->relief()) queue_.wake_all();
    const auto pod = queue_.front();
    if (!pod) break;
    attempt(*pod, turn);
  }
  tell_newcomers_why(turn);
}

// A pod behind another of its class was never tried, and waits for the same reason.
void KubeScheduler::tell_newcomers_why(Turn& turn) {
  for (const PodRef each : newcomers_) {
    const Pod& pod = (*cluster_)[each.id];
    if (!cluster_->is(each, PodPhase::kPending) || pod.nominated != kNo<NodeId>) continue;
    turn.refused.push_back({pod.owner.job, last_refusal_.grown_to(pod.cls)});
  }
}

void KubeScheduler::attempt(PodId pod, Turn& turn) {
  const auto node = node_for(pod);
  if (!node && awaits_victims(pod)) {
    refuse(pod, {Reason::kVacating}, turn);
    return;
  }
  const ClassId cls = (*cluster_)[pod].cls;
  if ((*cluster_)[pod].nominated != kNo<NodeId>) cluster_->nominate(pod, kNo<NodeId>);
  if (node) {
    Transaction binding(*cluster_);
    binding.place(pod, *node);
    binding.commit(turn);
  } else if (const auto preemption = preemption_.find(cls)) {
    preempt(pod, *preemption, turn);
  } else {
    refuse(pod, last_refusal_.grown_to(cls) = chooser_.why_no_node(cls), turn);
  }
}

void KubeScheduler::refuse(PodId pod, Refusal why, Turn& turn) {
  turn.refused.push_back({(*cluster_)[pod].owner.job, why});
  queue_.put_front_to_sleep();
}

void KubeScheduler::preempt(PodId pod, const Preemption& preemption, Turn& turn) {
  for (const PodId victim : preemption.victims) {
    if (!(*cluster_)[victim].held()) continue;
    cluster_->terminate_pod(victim);
    turn.evictions.push_back({victim, pod});
  }
  // Lesser pods that were promised this node may no longer fit there.
  const auto nominees = cluster_->nominees_of(preemption.node);
  for (const PodId other : std::vector(nominees.begin(), nominees.end())) {
    if (cluster_->class_of(other).priority < cluster_->class_of(pod).priority) {
      cluster_->nominate(other, kNo<NodeId>);
    }
  }
  cluster_->nominate(pod, preemption.node);
  queue_.single_out_front();
}

std::optional<NodeId> KubeScheduler::node_for(PodId pod) {
  const Pod& state = (*cluster_)[pod];
  if (state.nominated != kNo<NodeId> && !check_nominated_node(pod)) {
    return state.nominated;
  }
  return chooser_.best_node(state.cls);
}

Rejection KubeScheduler::check_nominated_node(PodId pod) {
  return NodeFilter(*cluster_, policy_, chooser_, (*cluster_)[pod].cls, pod)
      .check((*cluster_)[pod].nominated);
}

// A pod does not preempt again while lesser pods are still leaving its nominated node.
bool KubeScheduler::awaits_victims(PodId pod) {
  return (*cluster_)[pod].nominated != kNo<NodeId> &&
         check_nominated_node(pod).eviction_could_help &&
         std::ranges::any_of(cluster_->pods_on((*cluster_)[pod].nominated), [&](PodId other) {
           return (*cluster_)[other].phase == PodPhase::kTerminating &&
                  cluster_->class_of(other).priority < cluster_->class_of(pod).priority;
         });
}

}  // namespace muster::kube
