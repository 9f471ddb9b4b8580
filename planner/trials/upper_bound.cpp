#include "planner/trials/upper_bound.hpp"

#include <span>

namespace muster {

std::vector<UpperBound> upper_bounds_of(const CompiledScenario& compiled) {
  const std::vector<Objective>& objectives = compiled.scenario().objectives;
  std::vector<UpperBound> upper_bounds;
  for (std::size_t index = 0; index < objectives.size(); ++index) {
    const Objective& objective = objectives[index];
    const JobSlice slice = JobSlice::of(objective.metric, objective.origin);
    const auto metric = std::span(objective.metric).subspan(slice.prefix.size());
    if (!objective.at_most || metric.empty()) continue;
    for (const WorkloadScope scope : scopes_of(objective, compiled.scenario())) {
      upper_bounds.push_back({index, &objective, scope, metric.front().name, metric.back().name,
                              plans_within(compiled, scope, slice)});
    }
  }
  return upper_bounds;
}

}  // namespace muster
