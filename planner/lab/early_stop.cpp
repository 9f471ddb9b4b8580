#include "planner/lab/early_stop.hpp"

#include <cmath>
#include <set>

namespace muster {
namespace {

// No run has more, short of a chance of one in a billion.
double most_jobs(const Blueprint& blueprint, const Promise& promise) {
  std::set<const Workload*> workloads;
  for (const JobPlan& plan : blueprint.plans()) {
    if (promise.plans[plan.index]) workloads.insert(plan.workload);
  }
  double jobs = 0;
  for (const Workload* workload : workloads) {
    jobs +=
        1 + arrivals_of(*workload).expected_before(blueprint.scenario().horizon.value_or(kNever));
  }
  return jobs + 6 * std::sqrt(jobs) + 12;
}

double hopeless_level(const Promise& promise) {
  return EarlyStop::kHopeless * promise.objective->bound;
}

// Nothing for a metric that cannot be bounded before the run ends.
std::optional<double> allowance_of(const Promise& promise, double jobs) {
  const std::string& statistic = promise.statistic;
  if (promise.family == "wait" || promise.family == "turnaround") {
    if (const auto tail = promise.tail()) return *tail * jobs;
    if (statistic == "mean") return hopeless_level(promise) * jobs;
  } else if (promise.family == "jobs") {
    if (statistic == "failed" || statistic == "late") return hopeless_level(promise);
    if (statistic == "failedFraction" || statistic == "lateFraction") {
      return hopeless_level(promise) * jobs;
    }
  }
  return std::nullopt;
}

double spent_by(const event::JobEnded& ended, Millis now, const Promise& promise) {
  const Job& job = ended.job;
  if (promise.family == "jobs") {
    const bool failed = job.result != JobResult::kSucceeded && job.result != JobResult::kUnfinished;
    return (promise.statistic.starts_with("late") ? ended.late : failed) ? 1 : 0;
  }
  const bool of_waits = promise.family == "wait";
  if (!of_waits && job.result != JobResult::kSucceeded) return 0;
  const double seconds = to_seconds((of_waits ? std::min(job.started, now) : now) - job.submitted);
  if (promise.statistic == "mean") return seconds;
  return seconds > hopeless_level(promise) ? 1 : 0;
}

}  // namespace

EarlyStop::EarlyStop(const Blueprint& blueprint) {
  for (Promise& promise : ceilings_of(blueprint)) {
    if (const auto allowance = allowance_of(promise, most_jobs(blueprint, promise))) {
      accounts_.push_back({std::move(promise), *allowance});
    }
  }
}

void EarlyStop::observe(Millis now, const Event& event) {
  const auto* ended = std::get_if<event::JobEnded>(&event);
  if (ended == nullptr || !ended->job.measured) return;
  for (Account& account : accounts_) {
    if (!account.promise.plans[ended->job.plan->index]) continue;
    account.allowance -= spent_by(*ended, now, account.promise);
    if (account.allowance < 0) throw Stopped{account.promise.index};
  }
}

}  // namespace muster
