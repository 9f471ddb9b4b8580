#include "planner/objectives.hpp"

#include <algorithm>
#include <cmath>

#include "models/text.hpp"
#include "planner/slices.hpp"

namespace muster {
namespace {

bool leads_to(const Path& path, const std::vector<std::string>& names) {
  return std::ranges::equal(path, names, [](const PathStep& step, const std::string& name) {
    return step.kind == PathStep::Kind::kEvery || step.name == name;
  });
}

[[noreturn]] void refuse_metric(const Objective& objective, const Estimates& estimates) {
  std::vector<std::string> typed;
  for (const PathStep& step : objective.metric)
    typed.push_back(step.name.empty() ? "*" : step.name);
  std::vector<std::string> known;
  for (const Estimate& estimate : estimates) known.push_back(format_path(estimate.path));
  const std::string name = joined(typed, ".");
  throw InputError(
      objective.origin,
      (objective.workload ? "a workload has no metric " : "there is no metric ") + in_quotes(name),
      suggestion(name, known));
}

void check_bound(const Objective& objective, const Estimate& estimate) {
  const bool time = estimate.unit == Unit::kSeconds;
  if (objective.written_as == Objective::Bound::kNumber ||
      time == (objective.written_as == Objective::Bound::kDuration))
    return;
  throw InputError(objective.origin,
                   format_path(estimate.path) + (time ? " is a time" : " is not a time"),
                   time ? "give its bound as a duration" : "give its bound as a plain number");
}

bool has_jobs(const Summary& summary, Scope scope, std::vector<std::string> prefix,
              const std::string& state) {
  prefix.insert(prefix.end(), {"jobs", state});
  return estimate_at(summary.estimates(scope), prefix).sample.mean() > 0;
}

Verdict verdict_on(const Objective& objective, Scope scope, const Estimate& estimate,
                   const Summary& summary) {
  check_bound(objective, estimate);
  Verdict verdict{&objective, scope, &estimate};
  const std::vector<std::string> prefix = JobSlice::of(objective.metric, {}).prefix;
  if (estimate.path[prefix.size()] == "wait" && has_jobs(summary, scope, prefix, "neverStarted")) {
    verdict.unmeasured = kNeverStarted;
  } else if (estimate.sample.size() < summary.runs()) {
    verdict.unmeasured = "a run gave no value";
  }
  verdict.met = verdict.unmeasured.empty() &&
                room_under(objective, estimate.sample.mean().value_or(NAN)) >= 0;
  return verdict;
}

}  // namespace

// A figure that equals the bound must not miss it by a rounding error.
double room_under(const Objective& objective, double figure) {
  const double room = objective.at_most ? objective.bound - figure : figure - objective.bound;
  return room + 1e-12 * std::abs(objective.bound);
}

bool overlooks_stuck_jobs(const Verdict& verdict, const Summary& summary) {
  const std::vector<std::string> prefix = JobSlice::of(verdict.objective->metric, {}).prefix;
  const std::vector<std::string>& path = verdict.estimate->path;
  if (path[prefix.size()] != "turnaround" && !path.back().starts_with("failed")) return false;
  return has_jobs(summary, verdict.workload, prefix, "neverStarted") &&
         has_jobs(summary, verdict.workload, prefix, "unfinished");
}

std::vector<Verdict> judge(const Summary& summary) {
  const Scenario& scenario = summary.blueprint().scenario();
  std::vector<Verdict> verdicts;
  for (const Objective& objective : scenario.objectives) {
    const std::size_t before = verdicts.size();
    const std::vector<Scope> scopes = scopes_of(objective, scenario);
    for (const Scope& scope : scopes) {
      for (const Estimate& estimate : summary.estimates(scope)) {
        if (!leads_to(objective.metric, estimate.path)) continue;
        verdicts.push_back(verdict_on(objective, scope, estimate, summary));
      }
    }
    if (verdicts.size() == before) refuse_metric(objective, summary.estimates(scopes.front()));
  }
  return verdicts;
}

}  // namespace muster
