#include "sim/metrics/waiting.hpp"

#include <utility>

namespace muster {
namespace {

Refusal or_default_reason(Refusal refusal, const JobPlan& plan, JobState state) {
  if (refusal) return refusal;
  if (state == JobState::kHeld) return {Reason::kConcurrency};
  if (state == JobState::kQuota) return {Reason::kQuota};
  if (state == JobState::kStartup) return {Reason::kStartup};
  // An admitted job waits for its gang scheduler.
  if (state == JobState::kPlacement && plan.has_admitter() && plan.gang != kNo<GroupSpecId>)
    return {Reason::kCycle};
  return {state == JobState::kRetry ? Reason::kRetry : plan.default_wait_reason};
}

}  // namespace

WaitingTimeTracker::WaitingTimeTracker(const CompiledScenario& compiled)
    : compiled_(&compiled),
      cells_(compiled.plans().size()),
      times_(compiled.scenario().workloads.size() + 1) {}

WaitingTimeTracker::Cell& WaitingTimeTracker::cell_at(const JobPlan& plan, JobState state,
                                                      Millis now) {
  Cell& cell = cells_[plan.index][static_cast<std::size_t>(state)];
  cell.time += static_cast<double>(now - cell.since) * cell.measured;
  cell.since = now;
  return cell;
}

void WaitingTimeTracker::change_reason(Cell& cell, const JobPlan& plan, JobState state,
                                       Refusal refusal) {
  if (cell.time > 0) {
    times_[plan.workload_index][or_default_reason(cell.refusal, plan, state)] += cell.time;
  }
  cell.time = 0;
  cell.refusal = refusal;
}

void WaitingTimeTracker::move(const Job& job, JobState from, JobState to, Millis now) {
  for (const auto& [state, sign] : {std::pair(from, -1), std::pair(to, 1)}) {
    if (state >= JobState::kRunning) continue;
    Cell& cell = cell_at(*job.plan, state, now);
    cell.jobs += sign;
    cell.measured += job.measured ? sign : 0;
    if (cell.jobs == 0 && cell.refusal) change_reason(cell, *job.plan, state, {});
  }
}

void WaitingTimeTracker::refuse(const Job& job, Refusal why, Millis now) {
  if (job.state() != JobState::kAdmission && job.state() != JobState::kPlacement) return;
  Cell& cell = cell_at(*job.plan, job.state(), now);
  if (cell.refusal != why) change_reason(cell, *job.plan, job.state(), why);
}

Refusal WaitingTimeTracker::reason_of(const Job& job) const {
  if (job.state() >= JobState::kRunning) return {};
  const Cell& cell = cells_[job.plan->index][static_cast<std::size_t>(job.state())];
  return or_default_reason(cell.refusal, *job.plan, job.state());
}

std::vector<WaitingTimes> WaitingTimeTracker::close() {
  for (const JobPlan& plan : compiled_->plans()) {
    for (std::size_t state = 0; state < kWaitingStates; ++state) {
      change_reason(cells_[plan.index][state], plan, static_cast<JobState>(state), {});
    }
  }
  return std::move(times_);
}

}  // namespace muster
