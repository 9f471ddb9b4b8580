#pragma once

#include <array>
#include <string>
#include <string_view>

#include "planner/summary.hpp"
#include "report/text/text_table.hpp"
#include "sim/metrics/time_spent.hpp"

// What the terminal and the page say about failed nodes, and about where the jobs' time went.
namespace muster {

// Indexed by TimeSpent::Part.
inline constexpr std::array<std::string_view, TimeSpent::kParts> kTimeSpentWords = {
    "work", "checkpoints", "restores", "rework", "slowdown", "queueing"};

[[nodiscard]] const Estimate& time_spent_on(const Summary& summary, std::size_t part);
// Whether the jobs spent time on more than work and queueing, which other figures already show.
[[nodiscard]] bool has_overheads(const Summary& summary);
// "12, which spent 290 node-hours under repair". Empty if no node failed.
[[nodiscard]] std::string failed_nodes_words(const Summary& summary);

// Adds the split of the jobs' time, the failed nodes and the readiness timeouts, if there are any.
void add_failure_rows(TextTable& table, const Summary& summary);

}  // namespace muster
