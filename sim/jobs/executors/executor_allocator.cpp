#include "sim/jobs/executors/executor_allocator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace muster {

ExecutorAllocator::Decision ExecutorAllocator::decide(Millis now, const Counts& counts) {
  Decision decision;
  if (rules_->dynamic) {
    follow_demand(now, counts);
    decision.remove = surplus(now, counts);
    decision.next_decision = std::min(next_step_, idle_until_);
  }
  const int wanted = std::min(target_ - counts.pending - counts.running - counts.terminating,
                              rules_->max_pending - counts.pending);
  if (wanted > 0 && now >= next_batch_) {
    decision.create = std::min(wanted, rules_->batch_size);
    next_batch_ = now + rules_->batch_delay;
  }
  if (wanted > decision.create)
    decision.next_decision = std::min(decision.next_decision, next_batch_);
  return decision;
}

// The target grows by 1, 2, 4 and so on while tasks wait, and drops at once.
void ExecutorAllocator::follow_demand(Millis now, const Counts& counts) {
  const ExecutorRequestPolicy::Dynamic& dynamic = *rules_->dynamic;
  initialising_ &= counts.demand == 0;
  if (initialising_) return;
  const int needed = std::clamp(static_cast<int>(std::ceil(counts.demand * dynamic.ratio)),
                                dynamic.least, dynamic.most);
  if (needed > target_ && next_step_ == kNever) next_step_ = now + dynamic.first_step;
  if (now >= next_step_) {
    target_ = std::max(target_, counts.running) + step_;
    step_ *= 2;
    next_step_ = now + dynamic.later_steps;
  }
  if (needed > target_) return;
  target_ = needed;
  step_ = 1;
  next_step_ = kNever;
}

// Pending pods above the target go at once, and running ones when they have idled long enough.
int ExecutorAllocator::surplus(Millis now, const Counts& counts) {
  const int unwanted = std::clamp(counts.pending + counts.running - target_, 0, counts.pending);
  const int kept = initialising_ ? rules_->dynamic->least : std::max(target_, counts.demand);
  const int idle = counts.running - kept;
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
