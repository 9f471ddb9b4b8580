#include "scheduler/kube/kube_scheduler.hpp"

#include <utility>

#include "scheduler/transaction.hpp"

namespace muster::kube {

KubeScheduler::KubeScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster), id_(id), placer_(cluster), queue_(cluster) {}

Millis KubeScheduler::next_turn(Millis now) const {
  const bool relieved = queue_.has_sleepers() && cluster_->relief() != relief_seen_;
  return relieved || !cluster_->inbox(id_).empty() ? now : kNever;
}

void KubeScheduler::take_turn(Turn& turn) {
  read_inbox();
  while (const auto pod = front()) attempt(*pod, turn);
  tell_newcomers_why(turn);
}

void KubeScheduler::read_inbox() {
  newcomers_.clear();
  cluster_->inbox(id_).read_pods([&](PodRef pod) {
    queue_.add(pod);
    newcomers_.push_back(pod);
  });
}

std::optional<PodId> KubeScheduler::front() {
  if (std::exchange(relief_seen_, cluster_->relief()) != cluster_->relief()) queue_.wake_all();
  return queue_.front();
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
  const auto node = placer_.node_for(pod);
  if (!node && placer_.awaits_victims(pod)) {
    refuse(pod, {Reason::kVacating}, turn);
    return;
  }
  const ClassId cls = (*cluster_)[pod].cls;
  if ((*cluster_)[pod].nominated != kNo<NodeId>) cluster_->nominate(pod, kNo<NodeId>);
  if (node) {
    Transaction binding(*cluster_);
    binding.place(pod, *node);
    binding.commit(turn);
  } else if (const auto preemption = placer_.find_victims(cls)) {
    placer_.evict(*preemption, pod, turn);
    placer_.nominate_preemptor(pod, preemption->node);
    queue_.single_out_front();
  } else {
    refuse(pod, last_refusal_.grown_to(cls) = placer_.why_no_node(cls), turn);
  }
}

void KubeScheduler::refuse(PodId pod, Refusal why, Turn& turn) {
  turn.refused.push_back({(*cluster_)[pod].owner.job, why});
  queue_.put_front_to_sleep();
}

}  // namespace muster::kube
