#include "planner/trials/slices.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "sim/metrics/collector.hpp"
#include "sim/metrics/contention/contention.hpp"

namespace muster {
namespace {

// By size_class_of() their GPUs, a flag for each plan. Empty if all jobs are in one class.
std::map<std::uint64_t, std::vector<bool>> plans_by_gpus(const CompiledScenario& compiled) {
  std::map<std::uint64_t, std::vector<bool>> classes;
  for (const JobPlan& plan : compiled.plans()) {
    if (plan.workload->is_background()) continue;
    classes.try_emplace(size_class_of(plan.gpus), compiled.plans().size())
        .first->second[plan.index] = true;
  }
  if (classes.size() < 2) classes.clear();
  return classes;
}

class SliceCollector final : public Observer {
 public:
  explicit SliceCollector(const CompiledScenario& compiled) : compiled_(&compiled) {
    std::set<std::pair<WorkloadScope, std::vector<std::string>>> seen;
    for (auto& [size_class, plans] : plans_by_gpus(compiled)) {
      const std::vector<std::string> prefix = {std::string(JobSlice::kByGpus),
                                               range_of_size_class(size_class)};
      seen.emplace(std::nullopt, prefix);
      counts_.push_back({std::nullopt, prefix, std::move(plans)});
    }
    for (const Objective& objective : compiled.scenario().objectives) {
      const JobSlice slice = JobSlice::of(objective.metric, objective.origin);
      if (slice.prefix.empty()) continue;
      for (const WorkloadScope scope : scopes_of(objective, compiled.scenario())) {
        if (!seen.emplace(scope, slice.prefix).second) continue;
        counts_.push_back({scope, slice.prefix, plans_within(compiled, scope, slice)});
        if (std::ranges::count(counts_.back().plans, true) > 0) continue;
        throw InputError(objective.origin, "no job falls under " + format_path(slice.prefix),
                         "check the objective's workload, queue, labels, gangSize and gpus");
      }
    }
  }

  [[nodiscard]] bool empty() const { return counts_.empty(); }

  void observe(Millis now, const Event& event) override {
    const auto* ended = std::get_if<event::JobEnded>(&event);
    if (ended == nullptr) return;
    for (Counts& counts : counts_) {
      if (counts.plans[ended->job.plan->index]) counts.jobs.count(*ended, now);
    }
  }

  void add_to(Outcome& outcome) {
    for (Counts& counts : counts_) {
      Metrics metrics;
      counts.jobs.report(metrics, *compiled_);
      std::erase_if(metrics,
                    [](const Metric& each) { return !kOfJobs.contains(each.path.front()); });
      add_below(counts.scope ? outcome.workloads[*counts.scope] : outcome.metrics, counts.prefix,
                std::move(metrics));
    }
  }

 private:
  inline static const std::set<std::string> kOfJobs = {
      "jobs",       "attempts", "wait",     "queued",    "goodput",
      "turnaround", "workLost", "makespan", "timeSpent", "readinessTimeouts"};

  struct Counts {
    WorkloadScope scope;
    std::vector<std::string> prefix;
    std::vector<bool> plans;
    JobStatistics jobs;
  };

  const CompiledScenario* compiled_;
  std::vector<Counts> counts_;
};

}  // namespace

std::vector<WorkloadScope> scopes_of(const Objective& objective, const Scenario& scenario) {
  if (!objective.workload) return {std::nullopt};
  std::vector<WorkloadScope> scopes;
  std::vector<std::string> names;
  for (const Workload& workload : scenario.workloads) {
    if (glob_matches(*objective.workload, workload.name)) scopes.emplace_back(names.size());
    names.push_back(workload.name);
  }
  if (!scopes.empty()) return scopes;
  throw InputError(objective.origin, "there is no workload " + in_quotes(*objective.workload),
                   suggestion(*objective.workload, names));
}

std::vector<bool> plans_within(const CompiledScenario& compiled, WorkloadScope scope,
                               const JobSlice& slice) {
  std::vector<bool> within;
  for (const JobPlan& plan : compiled.plans()) {
    within.push_back(plan.workload_index < compiled.scenario().workloads.size() &&
                     plan.workload_index == scope.value_or(plan.workload_index) &&
                     slice.holds(*plan.workload, *plan.job_template, plan.queue));
  }
  return within;
}

std::vector<std::string> gpu_ranges_of(const CompiledScenario& compiled) {
  std::vector<std::string> ranges;
  for (const auto& [size_class, plans] : plans_by_gpus(compiled))
    ranges.push_back(range_of_size_class(size_class));
  return ranges;
}

Outcome shape_of_outcomes(const CompiledScenario& compiled) {
  Outcome shape = MetricsCollector(compiled, 0).close(0);
  Contention::add_paths(shape, compiled);
  SliceCollector(compiled).add_to(shape);
  return shape;
}

Outcome measure(const CompiledScenario& compiled, RunOptions options) {
  SliceCollector slices(compiled);
  if (!slices.empty()) options.observers.push_back(&slices);
  Outcome outcome = simulate(compiled, options);
  slices.add_to(outcome);
  return outcome;
}

}  // namespace muster
