#include "sim/work/allocator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace muster {

Allocator::Order Allocator::review(Millis now, const Census& census) {
  Order order;
  if (rules_->dynamic) {
    follow_demand(now, census);
    order.dismiss = surplus(now, census);
    order.review_at = std::min(next_step_, idle_until_);
  }
  const int wanted = std::min(target_ - census.pending - census.running - census.terminating,
                              rules_->max_pending - census.pending);
  if (wanted > 0 && now >= next_batch_) {
    order.create = std::min(wanted, rules_->batch_size);
    next_batch_ = now + rules_->batch_delay;
  }
  if (wanted > order.create) order.review_at = std::min(order.review_at, next_batch_);
  return order;
}

// The target grows by 1, 2, 4 and so on while tasks wait, and drops at once.
void Allocator::follow_demand(Millis now, const Census& census) {
  const Allocation::Dynamic& dynamic = *rules_->dynamic;
  initialising_ &= census.demand == 0;
  if (initialising_) return;
  const int needed = std::clamp(static_cast<int>(std::ceil(census.demand * dynamic.ratio)),
                                dynamic.least, dynamic.most);
  if (needed > target_ && next_step_ == kNever) next_step_ = now + dynamic.first_step;
  if (now >= next_step_) {
    target_ = std::max(target_, census.running) + step_;
    step_ *= 2;
    next_step_ = now + dynamic.later_steps;
  }
  if (needed > target_) return;
  target_ = needed;
  step_ = 1;
  next_step_ = kNever;
}

// Pending pods above the target go at once, and running ones when they have idled long enough.
int Allocator::surplus(Millis now, const Census& census) {
  const int unwanted = std::clamp(census.pending + census.running - target_, 0, census.pending);
  const int kept = initialising_ ? rules_->dynamic->least : std::max(target_, census.demand);
  const int idle = census.running - kept;
  const Millis timeout = rules_->dynamic->idle_timeout;
  if (idle <= 0 || timeout == kNever) {
    idle_until_ = kNever;
    return unwanted;
  }
  idle_until_ = std::min(idle_until_, now + timeout);
  if (now < idle_until_) return unwanted;
  idle_until_ = kNever;
  if (std::exchange(initialising_, false)) target_ = kept;
  return unwanted + idle;
}

}  // namespace muster
