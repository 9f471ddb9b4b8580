#include "planner/lab/early_stop.hpp"

#include <set>

#include "planner/objectives.hpp"

namespace muster {
namespace {

// For each workload, the jobs that this very run will measure, or more.
std::vector<double> jobs_of_run(const Blueprint& blueprint, std::uint64_t seed) {
  const Scenario& scenario = blueprint.scenario();
  std::vector<double> jobs;
  for (const Workload& workload : scenario.workloads) {
    ArrivalStream arrivals = blueprint.arrivals(jobs.size(), seed);
    double& count = jobs.emplace_back(workload.standing ? 1 : 0);
    for (auto job = arrivals.next(); job && job->time < scenario.horizon.value_or(kNever);
         job = arrivals.next())
      count += job->time >= scenario.warmup ? 1 : 0;
  }
  return jobs;
}

double most_jobs(const Blueprint& blueprint, const Promise& promise,
                 const std::vector<double>& by_workload) {
  std::set<std::size_t> workloads;
  for (const JobPlan& plan : blueprint.plans()) {
    if (promise.plans[plan.index]) workloads.insert(plan.workload_index);
  }
  double jobs = 0;
  for (const std::size_t workload : workloads) jobs += by_workload[workload];
  return jobs;
}

double hopeless_level(const Promise& promise) {
  return EarlyStop::kHopeless * promise.objective->bound;
}

// Nothing for a metric that cannot be bounded before the run ends.
std::optional<double> allowance_of(const Promise& promise, double jobs) {
  const std::string& statistic = promise.statistic;
  if (promise.family == "wait" || promise.family == "queued" || promise.family == "turnaround") {
    // Rounding must not turn an allowance of 1 job into 0.999.
    if (const auto tail = tail_of(statistic)) return *tail * jobs + 1e-6;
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
  Millis time = now - job.submitted;
  if (promise.family == "wait") {
    time = job.wait(now);
  } else if (promise.family == "queued") {
    time = job.queued(now);
  } else if (job.result != JobResult::kSucceeded) {
    return 0;
  }
  const double seconds = to_seconds(time);
  if (promise.statistic == "mean") return seconds;
  return seconds > hopeless_level(promise) ? 1 : 0;
}

}  // namespace

EarlyStop::EarlyStop(const Blueprint& blueprint, std::uint64_t seed) {
  const std::vector<double> jobs = jobs_of_run(blueprint, seed);
  for (Promise& promise : ceilings_of(blueprint)) {
    // A trial's result is reused by searches that have not added this objective.
    if (promise.objective->is_implicit) continue;
    if (const auto allowance = allowance_of(promise, most_jobs(blueprint, promise, jobs))) {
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
    if (account.allowance < 0) throw Stopped{account.promise.index, account.promise.scope};
  }
}

}  // namespace muster
