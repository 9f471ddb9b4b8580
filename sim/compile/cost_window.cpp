#include "sim/compile/cost_window.hpp"

#include <cmath>
#include <vector>

namespace muster {
namespace {

// A workload with this many jobs counts as a steady load, so the rest need not be drawn.
constexpr std::size_t kJobsOfASteadyLoad = 1'000'000;

// A job as it would run if it never waited and lost no pod.
struct UndisturbedJob {
  Millis start;
  Millis runtime;
  double weight;
};

// Independent pods run in rounds, as many at once as the job's parallelism allows.
Millis length_of(const JobPlan& plan, Millis runtime) {
  if (!plan.job_template->completions) return runtime;
  const double rounds = std::ceil(static_cast<double>(plan.job_template->completions->count) /
                                  std::max(1, plan.roles.front().replicas));
  return static_cast<Millis>(
      std::min<double>(kLongestDuration, rounds * static_cast<double>(runtime)));
}

}  // namespace

CostWindow CostWindow::of(const CompiledScenario& compiled, Millis horizon) {
  const Millis warmup = compiled.scenario().warmup;
  return compiled.is_batch() ? CostWindow() : CostWindow{warmup, std::max(warmup, horizon)};
}

double share_of_work_in_window(const CompiledScenario& compiled) {
  const Scenario& scenario = compiled.scenario();
  std::vector<UndisturbedJob> jobs;
  CostWindow window{scenario.warmup, scenario.horizon.value_or(0)};
  for (std::size_t index = 0; index < scenario.workloads.size(); ++index) {
    const Workload& workload = scenario.workloads[index];
    RandomStream random = RandomStream(0).branch(workload.name);
    const auto add = [&](const Submission& job) {
      const auto& modelled = workload.policy.runtime;
      const JobPlan& plan = compiled.plan(index, job.job_template);
      const Millis runtime = modelled ? draw(*modelled, random) : job.runtime.value_or(0);
      jobs.push_back({job.time, length_of(plan, runtime), plan.weight});
      window.to = std::max(window.to, job.time);
    };
    if (workload.existing) add({});
    ArrivalGenerator arrivals = compiled.arrivals(index, 0);
    const std::size_t before = jobs.size();
    for (auto job = arrivals.next(); job && job->time < scenario.horizon.value_or(kNever);
         job = arrivals.next()) {
      if (jobs.size() - before == kJobsOfASteadyLoad) return job->time > window.from ? 1 : 0;
      add(*job);
    }
  }
  // A few minutes of arrivals are no steady load: the first node may not even have booted.
  if (!scenario.horizon && window.to - window.from < kHour) return 0;
  double within = 0;
  double arriving = 0;
  for (const auto& [start, runtime, weight] : jobs) {
    within += weight * static_cast<double>(window.overlap(start, start + runtime));
    arriving += start >= window.from ? weight * static_cast<double>(runtime) : 0;
  }
  if (within >= arriving) return within > 0 ? 1 : 0;
  return within / arriving;
}

}  // namespace muster
