#pragma once

#include <string>

#include "planner/search/plan.hpp"
#include "report/text/text_table.hpp"

// Phrases about a plan that the terminal output and the report share.
namespace muster::planning {

// Names a metric, of a workload or of all.
using MetricNamer = std::string (*)(const Estimate&, const std::optional<std::string>&);

[[nodiscard]] std::string percent_of(double fraction);
// "wait.p95 of etl <= 5m".
[[nodiscard]] std::string objective_text(const ObjectiveMetric& metric);
[[nodiscard]] std::string result_text(const ObjectiveMetric& metric);
// What a plan's costs are for: "a month", or "for these jobs".
[[nodiscard]] std::string cost_unit(const Plan& plan);
// Says what the plan's cost consists of.
[[nodiscard]] std::string cost_basis_text(const Plan& plan);
// What could make the plan a poor choice, although it meets the objectives.
[[nodiscard]] std::vector<std::string> caveats(const Plan& plan);
// The best point's metrics that the table of objectives lists. If an objective covers many
// workloads, these are only the binding one, the plan's worst and today's worst.
[[nodiscard]] std::vector<const ObjectiveMetric*> metrics_to_show(const Plan& plan);
// Today's figure for the same workload and metric.
[[nodiscard]] std::string result_today(const ObjectiveMetric& metric, const Plan& plan);
// The settings in which a point differs from the plan.
[[nodiscard]] std::string changed_settings_text(const PointEvaluation& evaluation,
                                                const Plan& plan);
[[nodiscard]] std::string what_breaks(const PointEvaluation& below, MetricNamer name);
[[nodiscard]] bool misses_an_objective(const PointEvaluation& evaluation);
// Why another cluster is not the plan, although it may cost less and its means look good enough.
[[nodiscard]] std::string why_passed_over(const PointEvaluation& evaluation, const Plan& plan);
// A label and a finding in each row. Requires: there is no feasible plan.
[[nodiscard]] TextTable why_nothing_suffices(const Plan& plan);
// Two lines on how many points, trials and seeds the search used.
[[nodiscard]] std::string search_effort_text(const Plan& plan);

}  // namespace muster::planning
