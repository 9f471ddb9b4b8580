#include "scheduler/fifo/fifo_scheduler.hpp"

#include <algorithm>

#include "scheduler/core/state/transaction.hpp"

namespace muster::fifo {

std::vector<PodId> pods_to_place(const Cluster& cluster, GroupId group) {
  std::vector<PodId> pods = cluster[group].pods;
  std::erase_if(pods, [&](PodId pod) { return cluster[pod].phase != PodPhase::kPending; });
  if (cluster[group].class_counts.size() < 2) return pods;
  const Amounts& total = cluster.nodes().total_allocatable();
  std::ranges::stable_sort(pods, std::greater(), [&](PodId pod) {
    return (cluster.class_of(pod).request.cast<double>() / total.max(1).cast<double>()).sum();
  });
  return pods;
}

bool is_incomplete(const Cluster& cluster, GroupId group) {
  return cluster[group].held == 0 && cluster[group].pending < cluster.spec_of(group).min_member;
}

FifoScheduler::FifoScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster), id_(id), policy_(cluster), chooser_(cluster, policy_) {}

Millis FifoScheduler::next_cycle(Millis now) const {
  const bool changed = !queue_.empty() && cluster_->revision() != revision_seen_;
  return changed || !cluster_->inbox(id_).empty() ? now : kNever;
}

void FifoScheduler::run_cycle(Cycle& cycle) {
  read_inbox();
  for (const auto& [arrival, group] : queue_) {
    if (is_incomplete(*cluster_, group)) {
      cycle.refused.push_back({(*cluster_)[group].job, {Reason::kTooFewPods}});
    } else if (!serve(group, cycle)) {
      break;
    }
  }
  read_inbox();
  revision_seen_ = cluster_->revision();
}

void FifoScheduler::read_inbox() {
  cluster_->inbox(id_).read_groups([&](GroupId id) {
    std::optional<std::uint64_t>& place = queue_keys_.grown_to(id);
    // A retry's group takes the place of its predecessor, and may be read first.
    if (place && queue_.contains(*place) && queue_[*place] == id) queue_.erase(*place);
    place.reset();
    const Group& group = (*cluster_)[id];
    if (!group.exists() || cluster_->spec_of(id).scheduler != id_ || group.pending == 0) return;
    place = group.age.arrival;
    queue_[*place] = id;
  });
}

bool FifoScheduler::serve(GroupId id, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  int within_reach = group.held + group.pending;
  const int minimum = std::min(cluster_->spec_of(id).min_member, within_reach);
  Transaction trial(*cluster_);
  for (const PodId pod : pods_to_place(*cluster_, id)) {
    const ClassId cls = (*cluster_)[pod].cls;
    const PinId pin = (*cluster_)[pod].pin;
    if (const auto node = chooser_.best_node(cls, pin)) {
      trial.place(pod, *node);
    } else if (--within_reach < minimum) {
      cycle.refused.push_back({group.job, chooser_.why_no_node(cls, pin)});
      return false;
    }
  }
  trial.commit(cycle);
  return true;
}

}  // namespace muster::fifo
