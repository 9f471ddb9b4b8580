#include "scheduler/transaction.hpp"

#include <algorithm>
#include <ranges>

namespace muster {

Transaction::Transaction(Transaction&& other) noexcept
    : cluster_(other.cluster_), steps_(std::move(other.steps_)) {
  other.steps_.clear();
}

Transaction::~Transaction() {
  for (const auto& [action, pod] : steps_ | std::views::reverse) {
    if (action == Action::kPlace) {
      cluster_->unassign(pod);
    } else {
      cluster_->set_nomination(pod, kNo<NodeId>);
    }
  }
}

void Transaction::place(PodId pod, NodeId node) {
  steps_.push_back({Action::kPlace, pod});
  cluster_->assign(pod, node);
}

void Transaction::promise(PodId pod, NodeId node) {
  steps_.push_back({Action::kPromise, pod});
  cluster_->set_nomination(pod, node);
}

void Transaction::commit(Turn& turn) {
  const auto lasts = [](const Step& step) { return step.action != Action::kPromise; };
  for (const Step& step : steps_) {
    if (!lasts(step)) continue;
    cluster_->pods_[step.pod].bound_at = turn.now;
    cluster_->announce_change_of(step.pod);
    turn.bound.push_back(step.pod);
  }
  steps_.erase(std::remove_if(steps_.begin(), steps_.end(), lasts), steps_.end());
}

}  // namespace muster
