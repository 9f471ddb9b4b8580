#include "report/page/charts.hpp"

#include <fmt/format.h>

#include "report/experiments/figures.hpp"

namespace muster::page {

Json rounded(std::optional<double> number) {
  return number ? to_json(std::strtod(fmt::format("{:.4g}", *number).c_str(), nullptr)) : Json();
}

Json rounded(const std::vector<double>& numbers, double scale) {
  Json list = Json::array();
  for (const double number : numbers) list.push_back(rounded(number * scale));
  return list;
}

Json axis(const std::string& title, const std::string& unit) {
  return {{"title", title}, {"unit", unit}};
}

Json axis_for(const Estimate& metric, const std::string& title, const Money& money) {
  if (metric.unit == MetricUnit::kSeconds) return axis(title, "seconds");
  if (is_money(metric)) return axis(title, money.unit());
  return axis(title, is_share(metric) ? "%" : metric.unit == MetricUnit::kCount ? "count" : "");
}

Json measure(const Estimate& metric, const SampleStatistics& sample, const std::string& text) {
  const double scale = is_share(metric) ? 100 : 1;
  const auto mean = sample.mean();
  return {{"value", mean ? to_json(*mean * scale) : Json()},
          {"margin", rounded(sample.ci95().value_or(0) * scale)},
          {"text", text}};
}

Json measure(const Estimate& metric) {
  return measure(metric, metric.sample, show_mean(metric, metric.sample));
}

Json bars_view(Json axis, const std::vector<std::string>& sets) {
  return {{"type", "bars"}, {"axis", std::move(axis)}, {"sets", sets}, {"rows", Json::array()}};
}

void add_bars(Json& view, const std::string& label, const std::vector<Json>& measures) {
  view["rows"].push_back({{"label", label}, {"measures", measures}});
}

Json points_view(Json x, Json y) {
  return {{"type", "points"}, {"x", std::move(x)}, {"y", std::move(y)}, {"sets", Json::array()}};
}

void add_points(Json& view, const std::string& label, const std::string& style, Json points) {
  if (points.empty()) return;
  view["sets"].push_back({{"label", label}, {"style", style}, {"points", std::move(points)}});
}

Json point(double x, Json measure) {
  measure["x"] = to_json(x);
  return measure;
}

Chart chart(std::string title, const std::vector<Json>& views) {
  return {std::move(title), dump(Json(views), kOneLine)};
}

Chart narrow_chart(std::string title, const std::vector<Json>& views) {
  Chart result = chart(std::move(title), views);
  result.narrow = true;
  return result;
}

}  // namespace muster::page
