#pragma once

#include <string>
#include <vector>

#include "planner/trials/slices.hpp"

namespace muster {

// An objective on one scope, taken apart for those who reason about it without its figure.
struct UpperBound {
  // Into Scenario::objectives.
  std::size_t index = 0;
  const Objective* objective = nullptr;
  Scope scope;
  // The metric without its slice: "wait" and "p95".
  std::string family;
  std::string statistic;
  // Which of the blueprint's plans it covers.
  std::vector<bool> plans;
};

// Those of the scenario's objectives that set an upper bound.
[[nodiscard]] std::vector<UpperBound> ceilings_of(const CompiledScenario& compiled);

}  // namespace muster
