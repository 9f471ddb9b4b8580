#pragma once

#include <string>

#include "planner/search/plan.hpp"
#include "report/text_table.hpp"

// What the terminal and the report both say of a plan.
namespace muster::planning {

// Names a metric, of a workload or of all.
using MetricNamer = std::string (*)(const Estimate&, const std::optional<std::string>&);

[[nodiscard]] std::string percent_of(double fraction);
// "wait.p95 of etl <= 5m".
[[nodiscard]] std::string objective_text(const Reading& reading);
[[nodiscard]] std::string result_text(const Reading& reading);
// Only what differs from the plan.
[[nodiscard]] std::string departure(const Evidence& evidence, const Plan& plan);
[[nodiscard]] std::string what_breaks(const Evidence& below, const Plan& plan, MetricNamer name);
[[nodiscard]] bool misses_an_objective(const Evidence& evidence);
// Why another cluster is not the plan, although it may cost less and its means look good enough.
[[nodiscard]] std::string why_passed_over(const Evidence& evidence, const Plan& plan);
// Requires: the plan loses more jobs.
[[nodiscard]] std::string losses_text(const Plan& plan);
// A label and a finding in each row. Requires: there is no feasible plan.
[[nodiscard]] TextTable why_nothing_suffices(const Plan& plan);
// Two lines.
[[nodiscard]] std::string effort(const Plan& plan);

}  // namespace muster::planning
