#include "planner/slices.hpp"

#include <algorithm>
#include <set>

#include "models/text.hpp"
#include "sim/collector.hpp"

namespace muster {
namespace {

class SliceCollector final : public Observer {
 public:
  explicit SliceCollector(const Blueprint& blueprint) : blueprint_(&blueprint) {
    std::set<std::pair<Scope, std::vector<std::string>>> seen;
    for (const Objective& objective : blueprint.scenario().objectives) {
      const JobSlice slice = JobSlice::of(objective.metric, objective.origin);
      if (slice.prefix.empty()) continue;
      for (const Scope scope : scopes_of(objective, blueprint.scenario())) {
        if (!seen.emplace(scope, slice.prefix).second) continue;
        tallies_.push_back({scope, slice.prefix, plans_within(blueprint, scope, slice)});
        if (std::ranges::count(tallies_.back().plans, true) > 0) continue;
        throw InputError(objective.origin, "no job falls under " + format_path(slice.prefix),
                         "check the objective's workload, queue, labels and gangSize");
      }
    }
  }

  [[nodiscard]] bool empty() const { return tallies_.empty(); }

  void observe(Millis now, const Event& event) override {
    const auto* ended = std::get_if<event::JobEnded>(&event);
    if (ended == nullptr) return;
    for (Tally& tally : tallies_) {
      if (tally.plans[ended->job.plan->index]) tally.jobs.count(*ended, now);
    }
  }

  void add_to(Outcome& outcome) {
    for (Tally& tally : tallies_) {
      Metrics metrics;
      tally.jobs.report(metrics, *blueprint_);
      std::erase_if(metrics,
                    [](const Metric& each) { return !kOfJobs.contains(each.path.front()); });
      add_below(tally.scope ? outcome.workloads[*tally.scope] : outcome.metrics, tally.prefix,
                std::move(metrics));
    }
  }

 private:
  inline static const std::set<std::string> kOfJobs = {
      "jobs", "attempts", "wait", "queued", "goodput", "turnaround", "workLost", "makespan"};

  struct Tally {
    Scope scope;
    std::vector<std::string> prefix;
    std::vector<bool> plans;
    JobStatistics jobs;
  };

  const Blueprint* blueprint_;
  std::vector<Tally> tallies_;
};

}  // namespace

std::vector<Scope> scopes_of(const Objective& objective, const Scenario& scenario) {
  if (!objective.workload) return {std::nullopt};
  std::vector<Scope> scopes;
  std::vector<std::string> names;
  for (const Workload& workload : scenario.workloads) {
    if (glob_matches(*objective.workload, workload.name)) scopes.emplace_back(names.size());
    names.push_back(workload.name);
  }
  if (!scopes.empty()) return scopes;
  throw InputError(objective.origin, "there is no workload " + in_quotes(*objective.workload),
                   suggestion(*objective.workload, names));
}

std::vector<bool> plans_within(const Blueprint& blueprint, Scope scope, const JobSlice& slice) {
  std::vector<bool> within;
  for (const JobPlan& plan : blueprint.plans()) {
    within.push_back(plan.workload_index < blueprint.scenario().workloads.size() &&
                     plan.workload_index == scope.value_or(plan.workload_index) &&
                     slice.holds(*plan.workload, *plan.form));
  }
  return within;
}

Outcome shape_of_outcomes(const Blueprint& blueprint) {
  Outcome shape = Collector(blueprint, 0).close(0);
  SliceCollector(blueprint).add_to(shape);
  return shape;
}

Outcome measure(const Blueprint& blueprint, RunOptions options) {
  SliceCollector slices(blueprint);
  if (!slices.empty()) options.observers.push_back(&slices);
  Outcome outcome = simulate(blueprint, options);
  slices.add_to(outcome);
  return outcome;
}

}  // namespace muster
