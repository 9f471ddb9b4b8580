#include <fmt/format.h>

#include "report/page/charts.hpp"
#include "report/page/run_sections.hpp"
#include "report/page/wording.hpp"
#include "report/run/failure_words.hpp"

namespace muster::page {

Section time_spent_section(const Summary& summary) {
  Section section{.heading = "Where the jobs' time went", .in_summary = true};
  if (const std::string failed = failed_nodes_words(summary); !failed.empty())
    section.blocks.emplace_back(Paragraph{fmt::format("Nodes that failed: {}.", failed)});
  if (!has_overheads(summary)) return section;
  const double turnaround = summary.mean({"turnaround", "mean"});
  Json view = bars_view(axis("Mean time of a job", "seconds"), {"Time"});
  TextTable table(1);
  table.add({"Spent on", "Mean time", "Share"});
  for (std::size_t part = 0; part < TimeSpent::kParts; ++part) {
    const Estimate& time = time_spent_on(summary, part);
    const double seconds = time.sample.mean().value_or(0);
    if (seconds == 0) continue;
    const std::string label = capitalised(std::string(kTimeSpentWords.at(part)));
    add_bars(view, label, {measure(time)});
    table.add({label, show_seconds(seconds), show_percent(seconds / turnaround)});
  }
  section.blocks.emplace_back(chart("From submission to success", {view}));
  section.blocks.emplace_back(table);
  section.blocks.emplace_back(Footnote{
      "The parts sum to the mean turnaround of the jobs that succeeded. Rework is work that was "
      "lost, and the time until a fault was detected. Slowdown is what a job lost by running below "
      "its full speed."});
  return section;
}

}  // namespace muster::page
