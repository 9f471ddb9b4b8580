#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/scenario/experiment.hpp"
#include "planner/summary.hpp"
#include "report/text/json.hpp"

// How the answers of `compare` and `plan` show their figures.
namespace muster {

[[nodiscard]] bool is_money(const Estimate& metric);
[[nodiscard]] bool is_share(const Estimate& metric);

// Formats the value as a time, a sum of money, a percentage or a number, whichever suits the
// metric.
[[nodiscard]] std::string show_figure(const Estimate& metric, std::optional<double> figure);
// Half the width of the 95 % interval. Empty if that rounds to zero.
[[nodiscard]] std::string show_margin(const Estimate& metric, const SampleStatistics& sample);
// "1m26s ± 4s", and "+1m26s ± 4s".
[[nodiscard]] std::string show_mean(const Estimate& metric, const SampleStatistics& sample);
[[nodiscard]] std::string show_difference(const Estimate& difference);

// "wait.p95", or "wait.p95 of etl".
[[nodiscard]] std::string metric_name(const Estimate& metric,
                                      const std::optional<std::string>& workload);

// Joins the parts that are not empty, with a blank line between them.
[[nodiscard]] std::string paragraphs(std::vector<std::string> parts);

// Escapes the text for a terminal, and wraps it to fit one.
[[nodiscard]] std::string wrapped(const std::string& sentences);

[[nodiscard]] Json value_json(const std::string& text);
[[nodiscard]] Json settings_json(const std::vector<Setting>& settings);

}  // namespace muster
