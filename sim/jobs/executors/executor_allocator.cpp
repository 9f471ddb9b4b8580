#include "sim/jobs/executors/executor_allocator.hpp"

#include <algorithm>
#include <cmath>

namespace muster {

ExecutorAllocator::Decision ExecutorAllocator::decide(Millis now, const Counts& counts) {
  Decision decision;
  if (rules_->dynamic) {
    follow_demand(now, counts);
    decision.cancel = std::clamp(counts.pending + counts.running - target_, 0, counts.pending);
    decision.release = std::clamp(counts.running - target_, 0, counts.timed_out);
    decision.next_decision = next_step_;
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
  initialising_ &= counts.demand == 0 && counts.timed_out == 0;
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

}  // namespace muster
