#include "sim/metrics/waiting.hpp"

#include <utility>

namespace muster {
namespace {

Refusal or_own_reason(Refusal refusal, const JobPlan& plan, Stage stage) {
  if (refusal) return refusal;
  if (stage == Stage::kHeld) return {Reason::kConcurrency};
  if (stage == Stage::kQuota) return {Reason::kQuota};
  if (stage == Stage::kStartup) return {Reason::kStartup};
  // Once its admitter has let it go, a job waits for its gang scheduler.
  if (stage == Stage::kPlacement && plan.has_admitter() && plan.gang != kNo<GroupSpecId>)
    return {Reason::kCycle};
  return {stage == Stage::kRetry ? Reason::kRetry : plan.unrefused};
}

}  // namespace

Waiting::Waiting(const CompiledScenario& compiled)
    : compiled_(&compiled),
      cells_(compiled.plans().size()),
      times_(compiled.scenario().workloads.size() + 1) {}

Waiting::Cell& Waiting::cell_at(const JobPlan& plan, Stage stage, Millis now) {
  Cell& cell = cells_[plan.index][static_cast<std::size_t>(stage)];
  cell.time += static_cast<double>(now - cell.since) * cell.measured;
  cell.since = now;
  return cell;
}

void Waiting::change_reason(Cell& cell, const JobPlan& plan, Stage stage, Refusal refusal) {
  if (cell.time > 0) {
    times_[plan.workload_index][or_own_reason(cell.refusal, plan, stage)] += cell.time;
  }
  cell.time = 0;
  cell.refusal = refusal;
}

void Waiting::move(const Job& job, Stage next, Millis now) {
  for (const auto& [stage, sign] : {std::pair(job.stage, -1), std::pair(next, 1)}) {
    if (stage >= Stage::kRunning) continue;
    Cell& cell = cell_at(*job.plan, stage, now);
    cell.jobs += sign;
    cell.measured += job.measured ? sign : 0;
    if (cell.jobs == 0 && cell.refusal) change_reason(cell, *job.plan, stage, {});
  }
}

void Waiting::refuse(const Job& job, Refusal why, Millis now) {
  if (job.stage != Stage::kAdmission && job.stage != Stage::kPlacement) return;
  Cell& cell = cell_at(*job.plan, job.stage, now);
  if (cell.refusal != why) change_reason(cell, *job.plan, job.stage, why);
}

Refusal Waiting::reason_of(const Job& job) const {
  if (job.stage >= Stage::kRunning) return {};
  const Cell& cell = cells_[job.plan->index][static_cast<std::size_t>(job.stage)];
  return or_own_reason(cell.refusal, *job.plan, job.stage);
}

std::vector<WaitingTimes> Waiting::close() {
  for (const JobPlan& plan : compiled_->plans()) {
    for (std::size_t stage = 0; stage < kWaitingStages; ++stage) {
      change_reason(cells_[plan.index][stage], plan, static_cast<Stage>(stage), {});
    }
  }
  return std::move(times_);
}

}  // namespace muster
