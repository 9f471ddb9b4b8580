#pragma once

#include <algorithm>
#include "base/time.hpp"
#include "sim/autoscaling/karpenter/consolidation.hpp"

namespace muster {

// A consolidation method that has found nothing is not tried again until a pod is bound or deleted,
// a node changes, or five minutes have passed. A pod that only completes is no such change.
class ConsolidationState {
 public:
  void note_change(Millis now) {
    changed_at_ = now;
    multi_node_done_ = single_node_done_ = false;
  }
  void note_nothing_found(DisruptionMethod method) {
    (method == DisruptionMethod::kMultiNode ? multi_node_done_ : single_node_done_) = true;
  }

  // Until when the method is skipped, which may be past. `last_poll` is the poll before this one:
  // up to then the real loop has renewed the state, in polls that found nothing and were skipped
  // here.
  [[nodiscard]] Millis skipped_until(DisruptionMethod method, Millis now, Millis last_poll) {
    changed_at_ += std::max<Millis>(0, last_poll - changed_at_) / kLifetime * kLifetime;
    if (now >= changed_at_ + kLifetime) note_change(now);
    const bool done = method == DisruptionMethod::kMultiNode ? multi_node_done_ : single_node_done_;
    return done ? changed_at_ + kLifetime : now;
  }

 private:
  static constexpr Millis kLifetime = 5 * kMinute;

  Millis changed_at_ = 0;
  bool multi_node_done_ = false;
  bool single_node_done_ = false;
};

}  // namespace muster
