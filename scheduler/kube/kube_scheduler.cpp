#include "scheduler/kube/kube_scheduler.hpp"

#include "scheduler/core/state/transaction.hpp"

namespace muster::kube {

KubeScheduler::KubeScheduler(Cluster& cluster, SchedulerId id, SchedulingQueue::Order order)
    : cluster_(&cluster),
      id_(id),
      order_(order),
      placer_(cluster),
      hints_(cluster, placer_),
      queue_(cluster) {}

Millis KubeScheduler::next_cycle(Millis now) const {
  return needs_another_pass() || !cluster_->inbox(id_).empty() ? now : kNever;
}

void KubeScheduler::run_cycle(Cycle& cycle) {
  read_inbox(cycle.now);
  do {
    begin_pass(cycle);
    while (const auto item = queue_.pop()) attempt(item->pod, cycle);
  } while (needs_another_pass());
  report_untried_pods(cycle);
}

void KubeScheduler::read_inbox(Millis now) {
  new_pods_.clear();
  cluster_->inbox(id_).read_pods([&](PodRef pod) {
    if (!cluster_->is(pod, PodPhase::kPending)) return;
    new_pods_.push_back(pod);
    const Pod& state = (*cluster_)[pod.id];
    if (state.nominated == kNo<NodeId> && state.pin == kNo<PinId>) {
      auto& shared = equivalence_of_.grown_to(state.cls);
      queue_.add(pod, shared ? *shared : shared.emplace(queue_.new_class()), now);
      return;
    }
    singled_out_.grown_to(pod.id) = pod.sequence;
    const SchedulingQueue::EquivalenceId own = queue_.new_class();
    queue_.add(pod, own, now);
    queue_.release(own);
  });
}

void KubeScheduler::begin_pass(Cycle& cycle) {
  if (hints_.has_news()) {
    hints_.read_news(cycle.now);
    const int early_attempts = queue_.has_unschedulable() ? hints_.early_attempts() : 0;
    queue_.wake(cycle.now, [&](const SchedulingQueue::Item& item) {
      return item.group != kNo<GroupId> || wakes(item.pod, cycle);
    });
    if (early_attempts > 0) queue_.fail_first(early_attempts, cycle.now);
  }
  queue_.begin_pass(cycle.now);
}

bool KubeScheduler::wakes(PodId id, Cycle& cycle) {
  const Pod& pod = (*cluster_)[id];
  if (singled_out_.grown_to(id) == pod.sequence || hints_.wakes(id)) return true;
  // A change of nodes can change why a pod waits, although it does not wake the pod.
  if (hints_.nodes_changed())
    cycle.refused.push_back(
        {pod.owner.job, last_refusal_.grown_to(pod.cls) = placer_.why_no_node(id)});
  return false;
}

// A new pod behind an unschedulable pod of its class was never tried, and waits for the same
// reason.
void KubeScheduler::report_untried_pods(Cycle& cycle) {
  for (const PodRef each : new_pods_) {
    const Pod& pod = (*cluster_)[each.id];
    if (!cluster_->is(each, PodPhase::kPending) || pod.nominated != kNo<NodeId> ||
        pod.pin != kNo<PinId>)
      continue;
    cycle.refused.push_back({pod.owner.job, last_refusal_.grown_to(pod.cls)});
  }
}

void KubeScheduler::attempt(PodId pod, Cycle& cycle) {
  if (const Refusal why = queue_.known_refusal()) {
    refuse(pod, why, cycle);
    return;
  }
  const bool is_nominated = (*cluster_)[pod].nominated != kNo<NodeId>;
  if (const auto node = placer_.node_for(pod)) {
    Transaction binding(*cluster_);
    if (is_nominated) binding.withdraw(pod);
    binding.place(pod, *node);
    binding.commit(cycle);
    return;
  }
  if (placer_.awaits_victims(pod)) {
    refuse(pod, {Reason::kVacating}, cycle);
    return;
  }
  if (is_nominated) cluster_->nominate(pod, kNo<NodeId>);
  if (const auto preemption = placer_.find_victims(pod)) {
    placer_.evict(*preemption, pod, cycle);
    placer_.nominate_preemptor(pod, preemption->node);
    singled_out_.grown_to(pod) = (*cluster_)[pod].sequence;
    const SchedulingQueue::EquivalenceId own = queue_.new_class();
    queue_.reclassify(own, cluster_->class_of(pod).priority);
    queue_.release(own);
  } else {
    const Refusal why = placer_.why_no_node(pod);
    if ((*cluster_)[pod].pin == kNo<PinId>) last_refusal_.grown_to((*cluster_)[pod].cls) = why;
    refuse(pod, why, cycle);
  }
}

void KubeScheduler::refuse(PodId pod, Refusal why, Cycle& cycle) {
  cycle.refused.push_back({(*cluster_)[pod].owner.job, why});
  queue_.refuse(why, order_);
}

}  // namespace muster::kube
