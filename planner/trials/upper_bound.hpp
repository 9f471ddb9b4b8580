#pragma once

#include <string>
#include <vector>

#include "planner/trials/slices.hpp"

namespace muster {

// An `atMost` objective on one scope, parsed for code that reasons about it before a run has ended.
struct UpperBound {
  // An index into Scenario::objectives.
  std::size_t index = 0;
  const Objective* objective = nullptr;
  WorkloadScope scope;
  // The first and last step of the metric's path after its slice, such as "wait" and "p95".
  std::string metric_group;
  std::string statistic;
  // For each of the scenario's job plans, whether the objective covers it.
  std::vector<bool> plans;
};

// Those of the scenario's objectives that set an upper bound.
[[nodiscard]] std::vector<UpperBound> upper_bounds_of(const CompiledScenario& compiled);

}  // namespace muster
