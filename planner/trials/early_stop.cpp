#include "planner/trials/early_stop.hpp"

#include <set>

#include "planner/objectives.hpp"

namespace muster {
namespace {

// For each workload, an upper bound on the number of jobs that the run with this seed will measure.
std::vector<double> jobs_of_run(const CompiledScenario& compiled, std::uint64_t seed) {
  const Scenario& scenario = compiled.scenario();
  std::vector<double> jobs;
  for (const Workload& workload : scenario.workloads) {
    ArrivalGenerator arrivals = compiled.arrivals(jobs.size(), seed);
    double& count = jobs.emplace_back(workload.existing ? 1 : 0);
    for (auto job = arrivals.next(); job && job->time < scenario.horizon.value_or(kNever);
         job = arrivals.next())
      count += job->time >= scenario.warmup ? 1 : 0;
  }
  return jobs;
}

double most_jobs(const CompiledScenario& compiled, const UpperBound& upper_bound,
                 const std::vector<double>& by_workload) {
  std::set<std::size_t> workloads;
  for (const JobPlan& plan : compiled.plans()) {
    if (upper_bound.plans[plan.index]) workloads.insert(plan.workload_index);
  }
  double jobs = 0;
  for (const std::size_t workload : workloads) jobs += by_workload[workload];
  return jobs;
}

double stop_level(const UpperBound& upper_bound) {
  return EarlyStop::kStopFactor * upper_bound.objective->bound;
}

// Nothing for a metric that cannot be bounded before the run ends.
std::optional<double> allowance_of(const UpperBound& upper_bound, double jobs) {
  const std::string& statistic = upper_bound.statistic;
  if (upper_bound.metric_group == "wait" || upper_bound.metric_group == "queued" ||
      upper_bound.metric_group == "turnaround") {
    // Rounding must not turn an allowance of 1 job into 0.999.
    if (const auto tail = tail_of(statistic)) return *tail * jobs + 1e-6;
    if (statistic == "mean") return stop_level(upper_bound) * jobs;
  } else if (upper_bound.metric_group == "jobs") {
    if (statistic == "failed" || statistic == "late") return stop_level(upper_bound);
    if (statistic == "failedFraction" || statistic == "lateFraction") {
      return stop_level(upper_bound) * jobs;
    }
  }
  return std::nullopt;
}

double spent_by(const event::JobEnded& ended, Millis now, const UpperBound& upper_bound) {
  const Job& job = ended.job;
  if (upper_bound.metric_group == "jobs") {
    const bool failed = job.result != JobResult::kSucceeded && job.result != JobResult::kUnfinished;
    return (upper_bound.statistic.starts_with("late") ? ended.late : failed) ? 1 : 0;
  }
  Millis time = now - job.submitted;
  if (upper_bound.metric_group == "wait") {
    time = job.wait(now);
  } else if (upper_bound.metric_group == "queued") {
    time = job.queued(now);
  } else if (job.result != JobResult::kSucceeded) {
    return 0;
  }
  const double seconds = to_seconds(time);
  if (upper_bound.statistic == "mean") return seconds;
  return seconds > stop_level(upper_bound) ? 1 : 0;
}

}  // namespace

EarlyStop::EarlyStop(const CompiledScenario& compiled, std::uint64_t seed) {
  const std::vector<double> jobs = jobs_of_run(compiled, seed);
  for (UpperBound& upper_bound : upper_bounds_of(compiled)) {
    // A trial's result is reused by searches that have not added this objective.
    if (upper_bound.objective->is_implicit) continue;
    if (const auto allowance = allowance_of(upper_bound, most_jobs(compiled, upper_bound, jobs))) {
      rules_.push_back({std::move(upper_bound), *allowance});
    }
  }
}

void EarlyStop::observe(Millis now, const Event& event) {
  const auto* ended = std::get_if<event::JobEnded>(&event);
  if (ended == nullptr || !ended->job.measured) return;
  for (StopRule& rule : rules_) {
    if (!rule.upper_bound.plans[ended->job.plan->index]) continue;
    rule.allowance -= spent_by(*ended, now, rule.upper_bound);
    if (rule.allowance < 0) throw Stopped{rule.upper_bound.index, rule.upper_bound.scope};
  }
}

}  // namespace muster
