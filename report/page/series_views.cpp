#include "report/page/series_views.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/page/charts.hpp"
#include "report/page/run_sections.hpp"

namespace muster::page {

Json series_view(const RunRecord& record, Json axis) {
  return {{"type", "series"},
          {"end", to_seconds(record.end())},
          {"step", to_seconds(StepSeries::step_for(record.end()))},
          {"axis", std::move(axis)},
          {"areas", Json::array()}};
}

Json line_of(const std::string& label, const StepSeries& series, Millis end, double scale) {
  std::vector<double> means = series.means(end);
  // A rounding error below 0 would stretch the axis.
  for (double& mean : means) mean = std::max(0.0, mean);
  return {{"label", label}, {"values", rounded(means, scale)}};
}

Footnote steps_note(const Summary& summary, const RunRecord& record) {
  return {fmt::format("{}Each step is the mean over {}.", of_first_run(summary),
                      format_duration(StepSeries::step_for(record.end())))};
}

Json resource_axis(ResourceId resource, const std::string& name) {
  return axis(resource_words(name), resource == kCpu ? "cores" : is_bytes(name) ? "GiB" : "count");
}

double resource_scale(ResourceId resource, const std::string& name) {
  const auto thousandths = ResourceTable::quantity(resource, 1).in_thousandths();
  return static_cast<double>(thousandths) / 1000 / (is_bytes(name) ? 1 << 30 : 1);
}

}  // namespace muster::page
