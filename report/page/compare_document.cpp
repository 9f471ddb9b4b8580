#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "models/text.hpp"
#include "planner/objectives.hpp"
#include "report/experiments/figures.hpp"
#include "report/page/charts.hpp"
#include "report/page/documents.hpp"
#include "report/page/wording.hpp"

namespace muster::page {
namespace {

constexpr std::size_t kMostVariantsInDetail = 4;
constexpr std::size_t kMostVariantsShown = 60;
constexpr std::size_t kMostMetricCharts = 12;

using Variants = std::vector<const ComparedVariant*>;

const Estimate& overall(const ComparedVariant& compared, const MetricPath& path) {
  return estimate_at(compared.measurement.summary.estimates(), path);
}

bool meets_objectives(const ComparedVariant* compared) {
  return std::ranges::all_of(judge(compared->measurement.summary), &Verdict::met);
}

std::string contrast_words(const ComparedVariant& compared, const Contrast& contrast) {
  return metric_words(contrast.delta, workload_name(compared.measurement.summary, contrast.scope));
}

const Contrast* contrast_called(const ComparedVariant& compared, const std::string& words) {
  const auto found = std::ranges::find(compared.contrasts, words, [&](const Contrast& each) {
    return contrast_words(compared, each);
  });
  return found == compared.contrasts.end() ? nullptr : &*found;
}

const Contrast& contrast_on(const ComparedVariant& compared, const MetricPath& path) {
  return *contrast_called(compared, metric_words(overall(compared, path)));
}

// An interval can exclude zero and yet fail the stricter test, and that is hardly "within noise".
std::string verdict_words(const Contrast& contrast) {
  const Sample& delta = contrast.delta.sample;
  const bool near_miss =
      contrast.finding == Difference::kWithinNoise && std::abs(*delta.mean()) > delta.ci95();
  return near_miss ? "not proven" : verdict_of(contrast);
}

// The variant that the answer is about, and why it is.
struct Pick {
  const ComparedVariant* variant;
  std::string merit;
};

// A cluster on which jobs fail or never run is cheap for the wrong reason.
bool keeps_its_jobs(const ComparedVariant* compared) {
  return contrast_on(*compared, {"jobs", "failedFraction"}).finding != Difference::kWorse &&
         contrast_on(*compared, {"jobs", "unfinished"}).finding != Difference::kWorse;
}

// Keeps those that pass, unless none does. Says whether any were dropped.
bool narrow_down(Variants& variants, bool (*passes)(const ComparedVariant*)) {
  return std::ranges::any_of(variants, passes) && std::erase_if(variants, std::not_fn(passes)) > 0;
}

Pick pick_among(Variants variants) {
  if (variants.size() == 1) return {variants.front()};
  std::string proviso;
  if (narrow_down(variants, meets_objectives)) proviso += " while meeting the objectives";
  if (narrow_down(variants, keeps_its_jobs)) proviso += " without losing more jobs";
  const bool saves = std::ranges::any_of(variants, [](const ComparedVariant* each) {
    return contrast_on(*each, {"cost", "total"}).finding == Difference::kBetter;
  });
  const MetricPath decider = saves ? MetricPath{"cost", "total"} : MetricPath{"wait", "mean"};
  const auto figure = [&](const ComparedVariant* each) {
    return overall(*each, decider).sample.mean().value_or(INFINITY);
  };
  return {*std::ranges::min_element(variants, {}, figure),
          (saves ? "costs least" : "has the shortest waits") + proviso};
}

// "lowers the total cost by 12%", for the first few metrics with that finding. Of the waits, or
// of the turnarounds, one will do.
std::vector<std::string> effects(const ComparedVariant& compared, Difference finding) {
  constexpr std::size_t kMostEffects = 2;
  std::vector<std::string> parts;
  std::set<std::string> families;
  for (const Contrast& each : compared.contrasts) {
    if (each.finding != finding || parts.size() == kMostEffects) continue;
    if (!families.insert(each.delta.path.front()).second) continue;
    const double delta = *each.delta.sample.mean();
    const bool in_percent = is_money(each.delta) && each.base.mean() > 0;
    parts.push_back(fmt::format(
        "{} the {} {}", delta < 0 ? "lowers" : "raises", contrast_words(compared, each),
        in_percent ? "by " + show_percent(std::abs(delta) / *each.base.mean())
                   : fmt::format("from {} to {}", show_figure(each.delta, each.base.mean()),
                                 show_figure(each.delta, each.variant.mean()))));
  }
  return parts;
}

std::string compare_answer(const Comparison& comparison, const Pick& pick) {
  const std::string gains = listed(effects(*pick.variant, Difference::kBetter));
  const std::string losses = listed(effects(*pick.variant, Difference::kWorse));
  std::string effect = gains + (gains.empty() || losses.empty() ? "" : ", but ") + losses;
  if (effect.empty()) {
    effect = comparison.base().runs() > 1 ? "makes no clear difference"
                                          : "cannot be judged from one run";
  }
  if (!meets_objectives(pick.variant)) effect += "; it misses an objective";
  const std::string name = "“" + pick.variant->variant.name + "”";
  if (pick.merit.empty()) return fmt::format("Against the base, {} {}.", name, effect);
  return fmt::format("Of {} variants, {} {}: against the base, it {}.",
                     comparison.variants.size() - 1, name, pick.merit, effect);
}

std::vector<KeyFigure> compare_figures(const ComparedVariant& compared) {
  const Money money(compared.measurement.summary);
  std::vector<KeyFigure> figures;
  for (const MetricPath& path :
       {MetricPath{"cost", "total"}, MetricPath{"wait", "p95"}, MetricPath{"turnaround", "mean"},
        MetricPath{"jobs", "failedFraction"}}) {
    const Contrast& contrast = contrast_on(compared, path);
    if (is_money(contrast.delta) && is_void(contrast)) continue;
    const auto base = contrast.base.mean();
    const std::string remark = fmt::format(
        "from {}; {}",
        is_money(contrast.delta) ? money.amount(base) : show_figure(contrast.delta, base),
        verdict_words(contrast));
    figures.push_back(
        key_figure(capitalised(metric_words(contrast.delta)), contrast.delta, remark, money));
    if (contrast.delta.sample.mean() > 0) figures.back().value.insert(0, "+");
  }
  return figures;
}

Section overview_section(const Comparison& comparison, Variants variants) {
  variants.insert(variants.begin(), &comparison.variants.front());
  const bool judged = !judge(comparison.base()).empty();
  TextTable table(1, 5);
  table.add({"Variant", Money(comparison.base()).heading("Total cost"), "Wait, p95",
             "Turnaround, mean", "Jobs that fail", judged ? "Objectives" : ""});
  for (const ComparedVariant* each : variants) {
    const auto shown = [&](const MetricPath& path) {
      return show_mean(overall(*each, path), overall(*each, path).sample);
    };
    const std::string verdict = meets_objectives(each) ? "✓ met" : "✗ missed";
    table.add({each->variant.name, shown({"cost", "total"}), shown({"wait", "p95"}),
               shown({"turnaround", "mean"}), shown({"jobs", "failedFraction"}),
               judged ? verdict : ""});
  }
  return {"Side by side", {table}, true};
}

// Nothing if the metric is zero throughout.
std::optional<Chart> differences_chart(const Variants& variants, const std::string& metric) {
  Json view = {{"type", "differences"}, {"rows", Json::array()}};
  for (const ComparedVariant* each : variants) {
    const Contrast* contrast = contrast_called(*each, metric);
    if (contrast == nullptr || !contrast->delta.sample.mean()) continue;
    if (!is_void(*contrast))
      view["axis"] = axis_for(contrast->delta, "Change", Money(each->measurement.summary));
    Json row = measure(contrast->delta, contrast->delta.sample, show_difference(contrast->delta));
    row.update({{"label", each->variant.name}, {"verdict", verdict_words(*contrast)}});
    view["rows"].push_back(std::move(row));
  }
  if (!view.contains("axis")) return std::nullopt;
  return narrow_chart(capitalised(metric), {view});
}

Section differences_section(const Variants& variants, const ComparedVariant& picked) {
  Section section{.heading = "Differences from the base"};
  for (const Contrast& contrast : picked.contrasts) {
    auto each = differences_chart(variants, contrast_words(picked, contrast));
    if (each && section.blocks.size() < kMostMetricCharts)
      section.blocks.emplace_back(std::move(*each));
  }
  section.blocks.emplace_back(Footnote{
      "Every variant meets the same jobs and interruptions. A line is the 95% interval of the "
      "difference. A verdict of better or worse passes a stricter test, which allows for the "
      "number of comparisons."});
  return section;
}

Section variant_section(const ComparedVariant& compared) {
  Section section{.heading = "Variant " + compared.variant.name, .in_summary = true};
  if (const std::vector<Setting>& set = compared.variant.change.set; !set.empty())
    section.blocks.emplace_back(Footnote{"It sets " + describe(set) + "."});
  TextTable table(1, 4);
  table.add({"Metric", "Base", "Variant", "Difference", "Verdict"});
  for (const Contrast& each : compared.contrasts) {
    if (is_void(each)) continue;
    const std::string words = capitalised(contrast_words(compared, each));
    table.add({is_money(each.delta) ? Money(compared.measurement.summary).heading(words) : words,
               show_figure(each.delta, each.base.mean()),
               show_figure(each.delta, each.variant.mean()), show_difference(each.delta),
               verdict_words(each)});
  }
  section.blocks.emplace_back(table);
  if (compared.jobs.empty()) return section;
  TextTable jobs;
  jobs.add({"Jobs that differ most, in the first run", "Base", "Variant"});
  for (const JobContrast& job : compared.jobs)
    jobs.add({job.name, story_of(job.base), story_of(job.variant)});
  section.blocks.emplace_back(jobs);
  return section;
}

// Where a value lies on an axis of numbers, of time, or else of its place in the range.
std::pair<double, std::string> position_of(const Variable& variable, int index) {
  const std::string text = plain_value(variable.values[index]);
  const std::string last = plain_value(variable.values.back());
  if (parse_number(last)) return {parse_number(text).value_or(0), ""};
  // Of a request, "500m" is no time.
  if (parse_duration(last) && variable.path.find("cpu") == std::string::npos)
    return {to_seconds(parse_duration(text).value_or(0)), "seconds"};
  return {index, fmt::format("steps from {} to {}", plain_value(variable.values.front()), last)};
}

Chart break_even_chart(const BreakEven& found, const Variable& variable, const Money& money) {
  const Estimate& metric = found.deltas.begin()->second;
  Json points = Json::array();
  for (const auto& [index, delta] : found.deltas) {
    const std::string text = plain_value(variable.values[index]) + ": " + show_difference(delta);
    points.push_back(point(position_of(variable, index).first, measure(delta, delta.sample, text)));
  }
  Json view = points_view(axis(variable.path, position_of(variable, 0).second),
                          axis_for(metric, "Change", money));
  add_points(view, "Difference", "line", std::move(points));
  view["rule"] = {{"value", 0}, {"label", "Break-even"}};
  return chart(capitalised(metric_words(metric, found.variant)), {view});
}

Section break_even_section(const CompareAnswer& answer) {
  Section section{.heading = "Break-even", .in_summary = true};
  std::vector<BreakEven> all = answer.break_evens;
  const auto note = keep_first(all, kMostRows, "variants that come first");
  for (const BreakEven& found : all) {
    const auto [where, ends] = break_even_sentences(found, *answer.question);
    section.blocks.emplace_back(Paragraph{where + " " + ends});
    section.blocks.emplace_back(
        break_even_chart(found, answer.question->variable, Money(answer.comparison.base())));
  }
  add_footnote(section, note);
  return section;
}

std::string compare_basis(const Comparison& comparison, const ComparedVariant& picked) {
  const bool loose = comparison.ending == Comparison::Ending::kBudget;
  return fmt::format("These are the changes from the base to “{}”. {}{}", picked.variant.name,
                     basis_of(comparison.base()),
                     loose ? " The budget of runs ended before every interval was tight." : "");
}

}  // namespace

Document compare_document(const CompareAnswer& answer, const std::string& command) {
  const Comparison& comparison = answer.comparison;
  const Scenario& scenario = comparison.base().blueprint().scenario();
  Variants variants;
  for (const ComparedVariant& each : std::span(comparison.variants).subspan(1))
    variants.push_back(&each);
  const Pick pick = pick_among(variants);
  const auto note =
      keep_first(variants, kMostVariantsShown, "variants that come first; -o json has them all");
  Document document{
      .title = scenario.name,
      .subtitle = "Comparison",
      .answer = compare_answer(comparison, pick),
      .tone = meets_objectives(pick.variant) ? Tone::kPlain : Tone::kBad,
      .figures = compare_figures(*pick.variant),
      .basis = compare_basis(comparison, *pick.variant),
      .sections = {overview_section(comparison, variants),
                   differences_section(variants, *pick.variant), break_even_section(answer)},
      .closing = closing(scenario, assumptions_of(comparison), comparison.warnings,
                         comparison.base().first_seed(), command)};
  add_footnote(document.sections.front(), note);
  if (variants.size() > kMostVariantsInDetail) variants = {pick.variant};
  for (const ComparedVariant* each : variants) document.sections.push_back(variant_section(*each));
  return document;
}

}  // namespace muster::page
