#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner/summary.hpp"
#include "report/page/document.hpp"
#include "report/page/money.hpp"

// Wording that the reports of `run`, `compare` and `plan` share, for a reader who has not seen the
// manual.
namespace muster::page {

using MetricPath = std::vector<std::string>;

// A table or a chart shows at most this many workloads, pools or reasons.
inline constexpr std::size_t kMostRows = 12;

inline constexpr std::string_view kQueuedAndGoodput =
    "Queued is all of a job's time without progress, so it counts the waits after a preemption or "
    "a failure too. Goodput is the share of the time from first start to end that was work which "
    "was kept.";

[[nodiscard]] std::string capitalised(std::string text);
// "a, b and c".
[[nodiscard]] std::string listed(std::vector<std::string> parts);

// "95th-percentile wait of etl". A rare metric goes by its path.
[[nodiscard]] std::string metric_words(const Estimate& metric,
                                       const std::optional<std::string>& workload = {});
// "at most 5m".
[[nodiscard]] std::string bound_words(const Objective& objective, const Estimate& metric);
[[nodiscard]] std::optional<std::string> workload_name(const Summary& summary,
                                                       std::optional<std::size_t> workload);

[[nodiscard]] KeyFigure key_figure(std::string label, const Estimate& metric, std::string remark,
                                   const Money& money);
// Says what the figures are the means of.
[[nodiscard]] std::string basis_of(const Summary& summary);

// Cuts `items` down to `most`. If that drops any, gives a footnote that ends in `which`.
template <typename Item>
[[nodiscard]] std::optional<Footnote> keep_first(std::vector<Item>& items, std::size_t most,
                                                 const std::string& which) {
  const std::size_t all = items.size();
  if (all <= most) return std::nullopt;
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(most), items.end());
  return Footnote{"Of " + std::to_string(all) + ", these are the " + std::to_string(most) + " " +
                  which + "."};
}
void add_footnote(Section& section, const std::optional<Footnote>& note);

// The assumptions, what was not modelled, the versions, the seed and the command.
[[nodiscard]] Section closing(const Scenario& scenario, const std::vector<std::string>& assumptions,
                              const std::vector<std::string>& warnings, std::uint64_t seed,
                              const std::string& command);

}  // namespace muster::page
