#include "scheduler/kube/kube_scheduler.hpp"

#include <utility>

#include "scheduler/core/state/transaction.hpp"

namespace muster::kube {

KubeScheduler::KubeScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster), id_(id), placer_(cluster), queue_(cluster) {}

Millis KubeScheduler::next_cycle(Millis now) const {
  const bool may_fit_now =
      queue_.has_unschedulable() && cluster_->room_revision() != room_revision_seen_;
  return may_fit_now || !cluster_->inbox(id_).empty() ? now : kNever;
}

void KubeScheduler::run_cycle(Cycle& cycle) {
  read_inbox();
  while (const auto pod = front()) attempt(*pod, cycle);
  report_untried_pods(cycle);
}

void KubeScheduler::read_inbox() {
  new_pods_.clear();
  cluster_->inbox(id_).read_pods([&](PodRef pod) {
    queue_.add(pod);
    new_pods_.push_back(pod);
  });
}

std::optional<PodId> KubeScheduler::front() {
  if (std::exchange(room_revision_seen_, cluster_->room_revision()) != cluster_->room_revision())
    queue_.move_all_to_active();
  return queue_.front();
}

// A new pod behind an unschedulable pod of its class was never tried, and waits for the same
// reason.
void KubeScheduler::report_untried_pods(Cycle& cycle) {
  for (const PodRef each : new_pods_) {
    const Pod& pod = (*cluster_)[each.id];
    if (!cluster_->is(each, PodPhase::kPending) || pod.nominated != kNo<NodeId>) continue;
    cycle.refused.push_back({pod.owner.job, last_refusal_.grown_to(pod.cls)});
  }
}

void KubeScheduler::attempt(PodId pod, Cycle& cycle) {
  const auto node = placer_.node_for(pod);
  if (!node && placer_.awaits_victims(pod)) {
    refuse(pod, {Reason::kVacating}, cycle);
    return;
  }
  const ClassId cls = (*cluster_)[pod].cls;
  if ((*cluster_)[pod].nominated != kNo<NodeId>) cluster_->nominate(pod, kNo<NodeId>);
  if (node) {
    Transaction binding(*cluster_);
    binding.place(pod, *node);
    binding.commit(cycle);
  } else if (const auto preemption = placer_.find_victims(cls)) {
    placer_.evict(*preemption, pod, cycle);
    placer_.nominate_preemptor(pod, preemption->node);
    queue_.single_out_front();
  } else {
    refuse(pod, last_refusal_.grown_to(cls) = placer_.why_no_node(cls), cycle);
  }
}

void KubeScheduler::refuse(PodId pod, Refusal why, Cycle& cycle) {
  cycle.refused.push_back({(*cluster_)[pod].owner.job, why});
  queue_.mark_front_unschedulable();
}

}  // namespace muster::kube
