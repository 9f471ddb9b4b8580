#pragma once

#include <optional>
#include <vector>

#include "planner/summary.hpp"

namespace muster {

// Losing a smaller share of the jobs than this explains no difference in time or cost.
inline constexpr double kNegligibleShareLost = 0.01;

// An objective, judged on one metric of one workload or of all.
struct ObjectiveResult {
  const Objective* objective = nullptr;
  std::optional<std::size_t> workload;
  const Estimate* estimate = nullptr;
  bool met = false;
  // Why the objective is missed regardless of the metric's value. Empty if there is no such reason.
  std::string_view unmeasured;
};

// How far `figure` is within the objective's bound. Negative if it is beyond the bound.
[[nodiscard]] double slack_of(const Objective& objective, double figure);

// Evaluates each objective on the mean over the runs. An objective is missed if its metric lacks a
// value in any run, or looks good only because jobs did not run or did not finish. The results
// point into `summary`. Throws InputError for an objective that names no metric or workload, so
// call this on an empty summary before spending any runs.
[[nodiscard]] std::vector<ObjectiveResult> evaluate_objectives(const Summary& summary);

[[nodiscard]] bool meets_objectives(const Summary& summary);

// The paths of the services' lackingFraction, unless an objective is on services already.
[[nodiscard]] std::vector<std::vector<std::string>> unbounded_services(const Summary& summary);

// For each workload: whether an objective of the user's says how many of its jobs may fail.
[[nodiscard]] std::vector<bool> failures_allowed(const CompiledScenario& compiled);

// For a percentile or a maximum, such as "p95": the share of the jobs that may lie above it.
[[nodiscard]] std::optional<double> tail_of(std::string_view statistic);

}  // namespace muster
