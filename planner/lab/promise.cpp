#include "planner/lab/promise.hpp"

#include <span>

namespace muster {

std::vector<Promise> ceilings_of(const Blueprint& blueprint) {
  const std::vector<Objective>& objectives = blueprint.scenario().objectives;
  std::vector<Promise> promises;
  for (std::size_t index = 0; index < objectives.size(); ++index) {
    const Objective& objective = objectives[index];
    const JobSlice slice = JobSlice::of(objective.metric, objective.origin);
    const auto metric = std::span(objective.metric).subspan(slice.prefix.size());
    if (!objective.at_most || metric.empty()) continue;
    for (const Scope scope : scopes_of(objective, blueprint.scenario())) {
      promises.push_back({index, &objective, scope, metric.front().name, metric.back().name,
                          plans_within(blueprint, scope, slice)});
    }
  }
  return promises;
}

}  // namespace muster
