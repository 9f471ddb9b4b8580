#include "planner/objectives.hpp"

#include <algorithm>
#include <cmath>

#include "models/text.hpp"

namespace muster {
namespace {

using Scope = std::optional<std::size_t>;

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

// A mean that equals the bound must not miss it by a rounding error.
bool within_bound(double mean, const Objective& objective) {
  const double slack = 1e-12 * std::abs(objective.bound);
  return objective.at_most ? mean <= objective.bound + slack : mean >= objective.bound - slack;
}

Verdict verdict_on(const Objective& objective, Scope scope, const Estimate& estimate,
                   const Summary& summary) {
  check_bound(objective, estimate);
  Verdict verdict{&objective, scope, &estimate};
  const auto never_started =
      estimate_at(summary.estimates(scope), {"jobs", "neverStarted"}).sample.mean();
  if (estimate.path.front() == "wait" && never_started > 0) {
    verdict.unmeasured = "a job never started";
  } else if (estimate.sample.size() < summary.runs()) {
    verdict.unmeasured = "a run gave no value";
  }
  verdict.met =
      verdict.unmeasured.empty() && within_bound(estimate.sample.mean().value_or(NAN), objective);
  return verdict;
}

}  // namespace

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
