#include "scheduler/kube/gang_attempt.hpp"

#include <algorithm>

namespace muster::kube {

GangAttempt::GangAttempt(Cluster& cluster, Placer& placer, GroupId group, std::uint64_t last_victim)
    : cluster_(&cluster),
      placer_(&placer),
      group_(group),
      last_victim_(last_victim),
      trial_(cluster) {
  const Group& state = cluster[group];
  if (state.class_counts.size() == 1 && state.nominated == 0 && !cluster.has_pins(group)) {
    for (const PodId pod : state.pods) {
      if (cluster[pod].phase == PodPhase::kPending) try_pod(pod);
      if (refusal_) break;
    }
  } else {
    std::vector<PodId> pods = state.pods;
    std::erase_if(pods, [&](PodId pod) { return cluster[pod].phase != PodPhase::kPending; });
    std::ranges::stable_sort(pods, std::greater(), [&](PodId pod) {
      return std::pair(cluster.class_of(pod).priority, cluster[pod].nominated != kNo<NodeId>);
    });
    for (const PodId pod : pods) try_pod(pod);
  }
  assigned_ = state.held;
}

void GangAttempt::try_pod(PodId pod) {
  const ClassId cls = (*cluster_)[pod].cls;
  const NodeId nominated = (*cluster_)[pod].nominated;
  if (nominated == kNo<NodeId> && std::ranges::count(unschedulable_classes_, cls) > 0) return;
  const auto node = placer_->node_for(pod);
  if (!node && placer_->awaits_victims(pod)) {
    preemptors_.push_back({pod, {nominated, {}}});
    return;
  }
  if (nominated != kNo<NodeId>) trial_.withdraw(pod);
  if (node) {
    trial_.place(pod, *node);
    reservations_.push_back({pod, *node});
  } else if (auto preemption = find_victims(pod)) {
    trial_.nominate(pod, preemption->node);
    preemptors_.push_back({pod, std::move(*preemption)});
  } else {
    if ((*cluster_)[pod].pin == kNo<PinId>) unschedulable_classes_.push_back(cls);
    if (!refusal_) refusal_ = placer_->why_no_node(pod);
  }
}

std::optional<Preemption> GangAttempt::find_victims(PodId preemptor) {
  std::optional<Preemption> found = placer_->find_victims(preemptor);
  const auto is_spared = [&](PodId pod) { return (*cluster_)[pod].sequence > last_victim_; };
  if (found && std::ranges::any_of(found->victims, is_spared)) found.reset();
  return found;
}

void GangAttempt::bind(Cycle& cycle) {
  trial_.commit(cycle);
  trial_.undo_to(0);
  reservations_.clear();
  nominate_and_evict(cycle);
}

void GangAttempt::hold(Cycle& cycle) {
  trial_.undo_to(0);
  nominate_and_evict(cycle);
}

// An unchanged nomination is not set again, since that would make every unschedulable pod active.
void GangAttempt::nominate_and_evict(Cycle& cycle) {
  std::vector<PodId> kept;
  for (const auto& [pod, node] : reservations_) {
    if ((*cluster_)[pod].nominated != node) cluster_->nominate(pod, node);
    kept.push_back(pod);
  }
  for (const auto& [pod, preemption] : preemptors_) {
    placer_->evict(preemption, pod, cycle);
    if ((*cluster_)[pod].nominated != preemption.node)
      placer_->nominate_preemptor(pod, preemption.node);
    kept.push_back(pod);
  }
  std::ranges::sort(kept);
  withdraw_all_but(kept);
}

void GangAttempt::release(bool evicts, Cycle& cycle) {
  trial_.undo_to(0);
  for (const auto& [pod, preemption] : preemptors_) {
    if (evicts) placer_->evict(preemption, pod, cycle);
  }
  withdraw_all_but({});
}

void GangAttempt::withdraw_all_but(const std::vector<PodId>& kept) {
  if ((*cluster_)[group_].nominated == 0) return;
  for (const PodId pod : (*cluster_)[group_].pods) {
    if ((*cluster_)[pod].nominated != kNo<NodeId> && !std::ranges::binary_search(kept, pod))
      cluster_->nominate(pod, kNo<NodeId>);
  }
}

}  // namespace muster::kube
