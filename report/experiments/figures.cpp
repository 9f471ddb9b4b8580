#include "report/experiments/figures.hpp"

#include <cmath>

#include "base/text.hpp"
#include "report/text/escaping.hpp"
#include "report/text/text_table.hpp"
#include "report/text/word_wrap.hpp"

namespace muster {
namespace {

double to_two_digits(double number) {
  if (number <= 0) return number;
  const double step = std::pow(10, std::floor(std::log10(number)) - 1);
  return std::round(number / step) * step;
}

// An interval's own width is known to two digits at best.
double rounded_margin(const Estimate& metric, double margin) {
  if (is_money(metric)) return margin;
  if (metric.unit != MetricUnit::kSeconds) return to_two_digits(margin);
  for (const Millis unit : {kDay, kHour, kMinute, kSecond}) {
    const double length = to_seconds(unit);
    if (margin >= 10 * length) return std::round(margin / length) * length;
  }
  return std::round(margin * 10) / 10;
}

const std::string& metric_group_of(const Estimate& metric) {
  return metric.path[metric.path.front() == "window" ? 1 : 0];
}

bool is_of_commitments(const Estimate& metric) {
  return metric_group_of(metric).starts_with("commitment");
}

}  // namespace

bool is_money(const Estimate& metric) {
  return metric_group_of(metric) == "cost" || metric.path.back() == "cost" ||
         metric_group_of(metric) == "strandedCost" ||
         (is_of_commitments(metric) && !is_share(metric));
}

bool is_share(const Estimate& metric) {
  return metric.path.back().ends_with("Fraction") || metric.path.back() == "goodput" ||
         metric_group_of(metric) == "utilisation" ||
         (is_of_commitments(metric) &&
          (metric.path.back() == "utilisation" || metric.path.back() == "coverage"));
}

std::string show_figure(const Estimate& metric, std::optional<double> figure) {
  if (!figure) return "-";
  if (*figure < 0) return "-" + show_figure(metric, -*figure);
  if (metric.unit == MetricUnit::kSeconds) return show_seconds(figure);
  if (is_money(metric)) return show_money(figure);
  return is_share(metric) ? show_number(*figure * 100) + "%" : show_number(figure);
}

std::string show_margin(const Estimate& metric, const SampleStatistics& sample) {
  const std::string half_width =
      show_figure(metric, rounded_margin(metric, sample.ci95().value_or(0)));
  return half_width == show_figure(metric, 0) ? "" : half_width;
}

std::string show_mean(const Estimate& metric, const SampleStatistics& sample) {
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

std::string wrapped(const std::string& sentences) {
  constexpr std::size_t kWidth = 110;
  return wrap_words(for_terminal(sentences), kWidth, "", LongWord::kEndsWrapping);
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
