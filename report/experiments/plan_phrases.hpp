#pragma once

#include <string>

#include "planner/search/plan.hpp"
#include "report/text/text_table.hpp"

// What the terminal and the report both say of a plan.
namespace muster::planning {

// Names a metric, of a workload or of all.
using MetricNamer = std::string (*)(const Estimate&, const std::optional<std::string>&);

[[nodiscard]] std::string percent_of(double fraction);
// "wait.p95 of etl <= 5m".
[[nodiscard]] std::string objective_text(const Reading& reading);
[[nodiscard]] std::string result_text(const Reading& reading);
// What a plan's costs are for: "a month", or "for these jobs".
[[nodiscard]] std::string cost_unit(const Plan& plan);
// Says what the plan's cost consists of.
[[nodiscard]] std::string cost_basis_text(const Plan& plan);
// What could make the plan a poor choice, although it meets the objectives.
[[nodiscard]] std::vector<std::string> cautions(const Plan& plan);
// The best's readings that the table of objectives lists. Where an objective covers many workloads,
// they are the one that binds, the plan's worst and today's worst.
[[nodiscard]] std::vector<const Reading*> readings_to_show(const Plan& plan);
// Today's figure for the same workload and metric.
[[nodiscard]] std::string result_today(const Reading& reading, const Plan& plan);
// Only what differs from the plan.
[[nodiscard]] std::string departure(const Evidence& evidence, const Plan& plan);
[[nodiscard]] std::string what_breaks(const Evidence& below, MetricNamer name);
[[nodiscard]] bool misses_an_objective(const Evidence& evidence);
// Why another cluster is not the plan, although it may cost less and its means look good enough.
[[nodiscard]] std::string why_passed_over(const Evidence& evidence, const Plan& plan);
// A label and a finding in each row. Requires: there is no feasible plan.
[[nodiscard]] TextTable why_nothing_suffices(const Plan& plan);
// Two lines.
[[nodiscard]] std::string effort(const Plan& plan);

}  // namespace muster::planning
