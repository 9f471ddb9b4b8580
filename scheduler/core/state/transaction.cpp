#include "scheduler/core/state/transaction.hpp"

#include <algorithm>

namespace muster {

Transaction::Transaction(Transaction&& other) noexcept
    : cluster_(other.cluster_), steps_(std::move(other.steps_)) {
  other.steps_.clear();
}

void Transaction::undo_to(std::size_t steps) {
  for (; steps_.size() > steps; steps_.pop_back()) {
    const Step& step = steps_.back();
    Pod& pod = cluster_->pods_[step.pod];
    if (step.action == Action::kPlace) cluster_->unassign(step.pod);
    if (step.action == Action::kNominate || step.action == Action::kWithdraw)
      cluster_->set_nomination(step.pod, step.nominated);
    if (step.action == Action::kEvict) cluster_->set_phase(pod, pod.phase_if_spared());
  }
}

void Transaction::evict(PodId victim, PodId preemptor) {
  steps_.push_back({Action::kEvict, victim, preemptor});
  cluster_->set_phase(cluster_->pods_[victim], PodPhase::kTerminating);
}

void Transaction::place(PodId pod, NodeId node) {
  steps_.push_back({Action::kPlace, pod});
  cluster_->assign(pod, node);
}

void Transaction::nominate(PodId pod, NodeId node) {
  steps_.push_back({Action::kNominate, pod});
  cluster_->set_nomination(pod, node);
}

void Transaction::withdraw(PodId pod) {
  steps_.push_back(
      {.action = Action::kWithdraw, .pod = pod, .nominated = (*cluster_)[pod].nominated});
  cluster_->set_nomination(pod, kNo<NodeId>);
}

void Transaction::commit(Cycle& cycle) {
  const auto lasts = [](const Step& step) { return step.action != Action::kNominate; };
  for (const Step& step : steps_) {
    if (!lasts(step)) continue;
    cluster_->announce_change_of(step.pod);
    if (step.action == Action::kEvict) {
      cycle.evictions.push_back({step.pod, step.preemptor});
    } else if (step.action == Action::kWithdraw) {
      cluster_->room_revision_ = cluster_->revision_;
      if (cluster_->pods_[step.pod].node != step.nominated)
        cluster_->freed_revision_ = cluster_->revision_;
    } else {
      cluster_->pods_[step.pod].bound_at = cycle.now;
      cycle.bound.push_back(step.pod);
    }
  }
  steps_.erase(std::remove_if(steps_.begin(), steps_.end(), lasts), steps_.end());
}

}  // namespace muster
