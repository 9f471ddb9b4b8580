#include "report/run/failure_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/experiments/figures.hpp"

namespace muster {
namespace {

std::string count_with_interval(const Summary& summary, const std::vector<std::string>& path) {
  const Estimate& estimate = estimate_at(summary.estimates(), path);
  return show_mean(estimate, estimate.sample);
}

}  // namespace

const Estimate& time_spent_on(const Summary& summary, std::size_t part) {
  return estimate_at(summary.estimates(), {"timeSpent", std::string(TimeSpent::kNames.at(part))});
}

bool has_overheads(const Summary& summary) {
  using enum TimeSpent::Part;
  return std::ranges::any_of(
      std::array{kCheckpoints, kRestores, kRework, kSlowdown},
      [&](auto part) { return time_spent_on(summary, part).sample.mean() >= 1; });
}

std::string failed_nodes_words(const Summary& summary) {
  if (summary.mean({"nodes", "failed"}) == 0) return "";
  const double hours = summary.mean({"nodes", "hoursUnderRepair"});
  return count_with_interval(summary, {"nodes", "failed"}) +
         (hours > 0 ? fmt::format(", with {} node-hours under repair", show_number(hours)) : "");
}

void add_failure_rows(TextTable& table, const Summary& summary) {
  if (has_overheads(summary)) {
    std::vector<std::string> parts;
    for (std::size_t part = 0; part < TimeSpent::kParts; ++part) {
      if (const auto seconds = time_spent_on(summary, part).sample.mean(); seconds >= 1)
        parts.push_back(fmt::format("{} {}", show_seconds(seconds), kTimeSpentWords.at(part)));
    }
    table.add({"Mean job", joined(parts, ", ")});
  }
  if (std::string words = failed_nodes_words(summary); !words.empty())
    table.add({"Nodes failed", std::move(words)});
  if (summary.mean({"readinessTimeouts"}) > 0) {
    table.add({"Not ready", count_with_interval(summary, {"readinessTimeouts"}) +
                                " timeouts of admitted jobs whose pods were not all ready"});
  }
}

}  // namespace muster
