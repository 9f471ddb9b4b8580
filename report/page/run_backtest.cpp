#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/backtest/backtest_report.hpp"
#include "report/page/charts.hpp"
#include "report/page/run_sections.hpp"
#include "report/page/wording.hpp"

namespace muster::page {
namespace {

constexpr std::int64_t kMostJobsDrawn = 1'500;

Json time_point(double x, Millis time) { return point(x, {{"value", rounded(to_seconds(time))}}); }

Json percentiles_json(std::vector<Millis> times) {
  std::ranges::sort(times);
  Json points = Json::array();
  for (int percent = 1; percent <= 100; ++percent)
    points.push_back(time_point(percent, times[(std::ssize(times) * percent + 99) / 100 - 1]));
  return points;
}

std::int64_t stride_of(const TimePairs& pairs) {
  return (pairs.jobs() + kMostJobsDrawn - 1) / kMostJobsDrawn;
}

void add_backtest_charts(Section& section, const std::string& what, const TimePairs& pairs) {
  if (pairs.jobs() == 0) return;
  Json spread = points_view(axis("Jobs that take no longer", "%"), axis(what, "seconds"));
  add_points(spread, "Simulated", "curve", percentiles_json(pairs.simulated));
  add_points(spread, "Recorded", "reference", percentiles_json(pairs.recorded));

  Json jobs = Json::array();
  for (std::int64_t job = 0; job < pairs.jobs(); job += stride_of(pairs))
    jobs.push_back(time_point(to_seconds(pairs.recorded[job]), pairs.simulated[job]));
  Json each = points_view(axis("Recorded", "seconds"), axis("Simulated", "seconds"));
  add_points(each, "Job", "cloud", std::move(jobs));
  each["diagonal"] = "Agreement";

  const std::string which =
      stride_of(pairs) > 1 ? fmt::format("of one job in {}", stride_of(pairs)) : "of each job";
  section.blocks.emplace_back(narrow_chart(what + ", by percentile", {spread}));
  section.blocks.emplace_back(narrow_chart(what + " " + which, {each}));
}

}  // namespace

Section backtest_section(const Summary& summary, const Backtest& backtest) {
  Section section{.heading = "Simulated against recorded", .in_summary = true};
  if (backtest.empty()) return section;
  section.blocks = {backtest_table(backtest, {"Time", "Recorded", "Simulated", "Error"})};
  add_backtest_charts(section, "Wait", backtest.all().wait);
  if (!backtest.runtimes_are_inputs())
    add_backtest_charts(section, "Run time", backtest.all().runtime);
  section.blocks.emplace_back(
      Footnote{of_first_run(summary) + joined(backtest_remarks(backtest), " ")});
  return section;
}

}  // namespace muster::page
