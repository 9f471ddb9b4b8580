#pragma once

#include <string>
#include <vector>

#include "planner/trials/slices.hpp"
#include "planner/trials/trial_runner.hpp"

namespace muster {

// The scope in `to` that has the name of `scope` in `from`. Nothing if there is no such workload.
[[nodiscard]] std::optional<WorkloadScope> same_scope(const Scenario& from, WorkloadScope scope,
                                                      const Scenario& to);

// A metric's value in each run, or NaN where it had none. Requires: no run was stopped.
[[nodiscard]] std::vector<double> figures_of(const Measurement& measurement, WorkloadScope scope,
                                             const std::vector<std::string>& path);

// `other` minus `base`, seed by seed, for each metric of the scope in `other`. A seed counts only
// if both have a value. Requires: both start at the same seed, and no run was stopped.
[[nodiscard]] Estimates paired_deltas(const Measurement& base, const Measurement& other,
                                      WorkloadScope scope);

}  // namespace muster
