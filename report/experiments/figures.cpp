#include "report/experiments/figures.hpp"

#include <cmath>

#include "models/text.hpp"
#include "report/text_table.hpp"

namespace muster {

bool is_money(const Estimate& metric) { return metric.path.front() == "cost"; }

bool is_share(const Estimate& metric) {
  return metric.path.back().ends_with("Fraction") || metric.path.front() == "utilisation";
}

std::string show_figure(const Estimate& metric, std::optional<double> figure) {
  if (!figure) return "-";
  if (*figure < 0) return "-" + show_figure(metric, -*figure);
  if (metric.unit == Unit::kSeconds) return show_seconds(figure);
  if (is_money(metric)) return show_money(figure);
  return is_share(metric) ? show_number(*figure * 100) + "%" : show_number(figure);
}

std::string show_margin(const Estimate& metric, const Sample& sample) {
  const std::string half_width = show_figure(metric, sample.ci95());
  return !sample.ci95() || half_width == show_figure(metric, 0) ? "" : half_width;
}

std::string show_mean(const Estimate& metric, const Sample& sample) {
  const std::string margin = show_margin(metric, sample);
  return show_figure(metric, sample.mean()) + (margin.empty() ? "" : " ± " + margin);
}

std::string show_difference(const Estimate& difference) {
  return (difference.sample.mean() > 0 ? "+" : "") + show_mean(difference, difference.sample);
}

std::string metric_name(const Estimate& metric, const std::optional<std::string>& workload) {
  return format_path(metric.path) + (workload ? " of " + *workload : "");
}

std::string paragraphs(std::vector<std::string> parts) {
  std::erase(parts, "");
  return joined(parts, "\n");
}

Json value_json(const std::string& text) {
  Json json = Json::parse(text, nullptr, false);
  return json.is_discarded() ? Json(text) : json;
}

Json settings_json(const std::vector<Setting>& settings) {
  Json json = Json::object();
  for (const Setting& setting : settings) json[setting.path] = value_json(setting.value);
  return json;
}

}  // namespace muster
