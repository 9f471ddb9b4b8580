#include "planner/objectives.hpp"

#include <algorithm>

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

Verdict verdict_on(const Objective& objective, Scope scope, const Estimate& estimate,
                   const Estimates& siblings) {
  if (objective.bound_is_duration && estimate.unit != Unit::kSeconds) {
    throw InputError(objective.origin, format_path(estimate.path) + " is not a time",
                     "give its bound as a plain number");
  }
  const auto never_started = estimate_at(siblings, {"jobs", "neverStarted"}).sample.mean();
  const bool unbounded = estimate.path.front() == "wait" && never_started > 0;
  const auto mean = estimate.sample.mean();
  const bool within =
      mean && (objective.at_most ? *mean <= objective.bound : *mean >= objective.bound);
  return {&objective, scope, &estimate, within && !unbounded, unbounded};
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
        verdicts.push_back(verdict_on(objective, scope, estimate, summary.estimates(scope)));
      }
    }
    if (verdicts.size() == before) refuse_metric(objective, summary.estimates(scopes.front()));
  }
  return verdicts;
}

}  // namespace muster
