#pragma once

#include <string>
#include <vector>

#include "planner/trials/slices.hpp"
#include "planner/trials/trial_runner.hpp"

namespace muster {

// The scope in `to` that has the name of `scope` in `from`. Nothing if there is no such workload.
[[nodiscard]] std::optional<Scope> same_scope(const Scenario& from, Scope scope,
                                              const Scenario& to);

// A metric's figure in each run: NaN where it had none. Requires: no run was stopped.
[[nodiscard]] std::vector<double> figures_of(const Measurement& measurement, Scope scope,
                                             const std::vector<std::string>& path);

// `other` less `base` seed by seed, for each metric of the scope in `other`. A seed counts only
// where both have a figure. Requires: both began on one seed, and no run was stopped.
[[nodiscard]] Estimates differences(const Measurement& base, const Measurement& other, Scope scope);

}  // namespace muster
