#pragma once

#include <string>

#include "analysis/fit/failure_fit.hpp"
#include "analysis/fit/spot_fit.hpp"
#include "analysis/fit/workload_fit.hpp"

namespace muster {

// YAML: a pool's `spot` block, with the statistics in comments below it.
[[nodiscard]] std::string fit_text(const FittedSpotModel& fit);
[[nodiscard]] std::string fit_json(const FittedSpotModel& fit);

// The same for a `failures` block. Defined in failure_fit_report.cpp.
[[nodiscard]] std::string fit_text(const FittedFailureModel& fit);
[[nodiscard]] std::string fit_json(const FittedFailureModel& fit);

// A Scenario with the model's workloads, followed by the statistics. Defined in
// workload_fit_report.cpp.
[[nodiscard]] std::string fit_text(const FittedWorkloadModel& fit);
[[nodiscard]] std::string fit_json(const FittedWorkloadModel& fit);

}  // namespace muster
