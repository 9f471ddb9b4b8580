#include "planner/lab/promise.hpp"

#include <span>

#include "models/text.hpp"

namespace muster {

std::optional<double> Promise::tail() const {
  if (statistic == "max") return 0;
  const auto percent =
      statistic.starts_with('p') ? parse_number(statistic.substr(1)) : std::nullopt;
  return percent ? std::optional(1 - *percent / 100) : std::nullopt;
}

const Arrivals& arrivals_of(const Workload& workload) {
  return (&workload - (workload.task ? workload.task->position : 0))->arrivals;
}

std::vector<Promise> ceilings_of(const Blueprint& blueprint) {
  const std::vector<Objective>& objectives = blueprint.scenario().objectives;
  std::vector<Promise> promises;
  for (std::size_t index = 0; index < objectives.size(); ++index) {
    const Objective& objective = objectives[index];
    const JobSlice slice = JobSlice::of(objective.metric, objective.origin);
    const auto metric = std::span(objective.metric).subspan(slice.prefix.size());
    if (!objective.at_most || metric.empty()) continue;
    for (const Scope scope : scopes_of(objective, blueprint.scenario())) {
      promises.push_back({index, &objective, metric.front().name, metric.back().name,
                          plans_within(blueprint, scope, slice)});
    }
  }
  return promises;
}

}  // namespace muster
