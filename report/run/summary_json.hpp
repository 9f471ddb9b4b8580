#pragma once

#include "planner/summary.hpp"
#include "report/text/json.hpp"

// The parts that the results of `run`, `compare` and `plan` share.
namespace muster {

// One figure of each estimate, nested by its path.
[[nodiscard]] Json tree_of(const Estimates& estimates,
                           std::optional<double> (SampleStatistics::*figure)() const);

[[nodiscard]] Json refusal_json(Refusal why, const ResourceTable& resources);

// `metrics`, `ci95`, `waiting`, `workloads` and `objectives`.
[[nodiscard]] Json summary_json(const Summary& summary);

}  // namespace muster
