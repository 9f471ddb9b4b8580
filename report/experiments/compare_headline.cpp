// The sentences that open the answer of `compare`, in the terminal and in the report.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "planner/objectives.hpp"
#include "report/experiments/compare_report.hpp"
#include "report/experiments/figures.hpp"
#include "report/page/wording.hpp"
#include "report/run/outcome_words.hpp"
#include "report/text/text_table.hpp"

namespace muster {
namespace {

using RankingRule = Recommendation::RankingRule;

constexpr std::size_t kMostEffects = 3;
// Beside a larger effect, a smaller one than this is left to the tables.
constexpr double kLeastEffect = 0.005;

// How much a difference matters, from 0 to 1. A wait that goes from 2s to 0s falls by 100% and is
// still no reason to choose, so a time is measured against its objective, or else against the mean
// turnaround.
double size_of_effect(const PairedDifference& difference, const ComparedVariant& compared) {
  const Summary& summary = compared.measurement.summary;
  double scale = is_share(difference.delta) ? 1 : 0;
  if (difference.delta.unit == MetricUnit::kSeconds)
    scale = summary.mean({"turnaround", "mean"}, difference.scope);
  if (difference.delta.unit == MetricUnit::kCount)
    scale = summary.mean({"jobs", "submitted"}, difference.scope);
  for (const ObjectiveResult& result : evaluate_objectives(summary)) {
    if (result.workload == difference.scope && result.estimate->path == difference.delta.path)
      scale = std::abs(result.objective->bound);
  }
  return std::abs(*difference.delta.sample.mean()) /
         std::max({scale, *difference.base.mean(), *difference.variant.mean()});
}

// The significant differences, the largest first.
std::vector<const PairedDifference*> largest_effects(const Comparison& comparison,
                                                     const ComparedVariant& compared) {
  std::vector<std::pair<double, const PairedDifference*>> sized;
  for (const PairedDifference* each : deciding_differences(comparison, compared)) {
    if (each->finding == DifferenceKind::kBetter || each->finding == DifferenceKind::kWorse)
      sized.emplace_back(size_of_effect(*each, compared), each);
  }
  std::ranges::stable_sort(sized, std::greater(), [](const auto& each) { return each.first; });
  std::vector<const PairedDifference*> effects;
  std::set<std::string> subjects;
  for (const auto& [size, difference] : sized) {
    if (!effects.empty() && size < kLeastEffect) break;
    // The last place is kept for the cost, which every reader asks about.
    const bool has_place = effects.size() + (subjects.contains("cost") ? 0 : 1) < kMostEffects ||
                           is_money(difference->delta);
    if (has_place && subjects.insert(subject_of(*difference)).second) effects.push_back(difference);
  }
  return effects;
}

// "by 12%", "from 5m to 1h", or "by 3s" where the two would read alike.
std::string extent_of(const PairedDifference& difference) {
  const double change = std::abs(*difference.delta.sample.mean());
  if (is_money(difference.delta) && difference.base.mean() > 0) {
    const double share = change / *difference.base.mean();
    return "by " + (share < 0.01 ? "under 1%" : show_percent(share));
  }
  const std::string from = show_figure(difference.delta, difference.base.mean());
  const std::string to = show_figure(difference.delta, difference.variant.mean());
  return from == to ? "by " + show_figure(difference.delta, change)
                    : fmt::format("from {} to {}", from, to);
}

// "lowers the cost by 12%, but raises the mean wait from 5m to 1h".
std::string effects_words(const Comparison& comparison, const ComparedVariant& compared) {
  const std::vector<const PairedDifference*> effects = largest_effects(comparison, compared);
  if (effects.empty()) return "makes no clear difference";
  std::array<std::vector<std::string>, 2> sides;
  for (const PairedDifference* each : effects) {
    sides.at(each->finding == effects.front()->finding ? 0 : 1)
        .push_back(fmt::format("{} the {} {}", each->delta.sample.mean() < 0 ? "lowers" : "raises",
                               difference_words(comparison, compared, *each), extent_of(*each)));
  }
  return page::listed(sides[0]) + (sides[1].empty() ? "" : ", but " + page::listed(sides[1]));
}

std::string choice_words(const Comparison& comparison, const Recommendation& pick) {
  // Indexed by RankingRule, without kTies.
  constexpr std::array<std::string_view, 9> kRuleWords = {
      "only it gets its jobs done",
      "it loses the fewest jobs",
      "its services lack the fewest replicas",
      "only it meets the objectives",
      "it comes closest to the objectives",
      "it costs least",
      "of the cheapest, its jobs queue least",
      "of the cheapest, it has the highest goodput",
      "of the cheapest, its jobs finish soonest"};
  const Summary& best = pick.best->measurement.summary;
  const auto meeting = std::ranges::count_if(comparison.variants, [](const ComparedVariant& each) {
    return meets_objectives(each.measurement.summary);
  });
  std::string opening;
  if (!meets_objectives(best))
    opening = meeting == 0 ? "None meets the objectives. "
                           : fmt::format("None meets the objectives without losing more {}. ",
                                         pick.some_lack_replicas ? "replicas" : "jobs");
  const bool some_miss = opening.empty() && pick.rule != RankingRule::kMeetsObjectives &&
                         pick.rule != RankingRule::kFinishesJobs &&
                         meeting < std::ssize(comparison.variants);
  const std::string name = page::capitalised(quoted_name(*pick.best));
  std::string rank = some_miss ? "the best of those that meet the objectives" : "the best";
  if (pick.some_lose_more_jobs && pick.rule > RankingRule::kMeetsObjectives)
    rank = some_miss ? rank + " and lose the fewest jobs"
                     : "the best of those that lose the fewest jobs";
  if (pick.some_lack_replicas && pick.rule > RankingRule::kMeetsObjectives)
    rank +=
        rank == "the best" ? " of those that keep the services up" : " and keep the services up";
  if (pick.rule == RankingRule::kCostsLeast && best.compiled().scenario().objectives.empty())
    return fmt::format("{} is {}: it costs least, and there are no objectives to rule it out.",
                       name, rank);
  if (pick.rule == RankingRule::kMeetsObjectives && meeting > 1)
    return name + " is the best: only it meets the objectives without losing more jobs.";
  if (pick.rule != RankingRule::kTies)
    return fmt::format("{}{} is {}: {}.", opening, name, rank,
                       kRuleWords.at(static_cast<std::size_t>(pick.rule)));
  if (pick.best == &comparison.variants.front())
    return opening + "Keep the base: no variant is clearly better.";
  return fmt::format("{}{} is {}, and {} is as good.", opening, name, rank,
                     quoted_name(*pick.runner_up));
}

// A variant that runs another load is not the better cluster for costing less.
std::string load_words(const Comparison& comparison, const ComparedVariant& compared) {
  const double jobs = comparison.base().mean({"jobs", "submitted"});
  const SampleStatistics& more = estimate_at(compared.delta, {"jobs", "submitted"}).sample;
  if (jobs == 0 || std::abs(*more.mean()) <= std::max(0.01 * jobs, *more.ci95())) return "";
  return fmt::format(" It runs {} {} jobs.", show_percent(std::abs(*more.mean()) / jobs),
                     more.mean() < 0 ? "fewer" : "more");
}

std::string caveat_words(const Comparison& comparison, const ComparedVariant& compared) {
  if (!comparison.short_window.empty()) return " Beware: " + comparison.short_window + ".";
  const PairedDifference& whole_run = compared.difference_in(cost_metric(CostBasis::kWholeRun));
  if (comparison.basis != CostBasis::kAllWork || whole_run.finding != DifferenceKind::kWorse ||
      compared.difference_in(cost_metric(comparison.basis)).finding != DifferenceKind::kBetter)
    return "";
  return fmt::format(
      " Beware: this assumes that new jobs keep the nodes busy; if none come, {} raises the cost "
      "{}.",
      quoted_name(compared), extent_of(whole_run));
}

}  // namespace

std::string quoted_name(const ComparedVariant& compared) {
  return compared.variant.name == kBaseVariant ? "the base" : "“" + compared.variant.name + "”";
}

std::vector<const PairedDifference*> deciding_differences(const Comparison& comparison,
                                                          const ComparedVariant& compared) {
  std::vector<const PairedDifference*> differences = differences_to_show(comparison, compared);
  if (comparison.basis != CostBasis::kWholeRun)
    std::erase(differences, &compared.difference_in(cost_metric(CostBasis::kWholeRun)));
  return differences;
}

std::string subject_of(const PairedDifference& difference) {
  const std::vector<std::string>& path = difference.delta.path;
  if (is_money(difference.delta)) return "cost";
  if (difference.delta.unit != MetricUnit::kSeconds || path.size() < 2)
    return path.back().substr(0, path.back().find("Fraction"));
  const std::string& metric_group = path[path.size() - 2];
  return metric_group == "wait" || metric_group == "queued" ? "waiting" : metric_group;
}

const ComparedVariant& featured_variant(const Comparison& comparison, const Recommendation& pick) {
  return pick.best == nullptr || pick.best == &comparison.variants.front() ? *pick.runner_up
                                                                           : *pick.best;
}

std::string difference_words(const Comparison& comparison, const ComparedVariant& compared,
                             const PairedDifference& difference) {
  if (!difference.scope && difference.delta.path == cost_metric(comparison.basis)) return "cost";
  return page::metric_words(difference.delta,
                            page::workload_name(compared.measurement.summary, difference.scope));
}

std::string cost_basis_sentence(const Comparison& comparison) {
  if (comparison.basis == CostBasis::kWholeRun) return "Cost is that of the whole run.";
  if (comparison.basis == CostBasis::kAllWork)
    return "Cost is that of all the jobs, without the nodes that stand idle once jobs stop "
           "arriving.";
  return fmt::format("Cost is the bill {}, plus the work that delays put off until later.",
                     window_words(comparison.base()));
}

std::string compare_headline(const Comparison& comparison, const Recommendation& pick) {
  if (comparison.base().runs() < 2)
    return "The variants cannot be judged from one run, which does not tell a difference from "
           "noise.";
  if (!pick.why_costs_incomparable.empty())
    return fmt::format(
        "The best cannot be named, as cost would decide and {}. Against the base, {} {}.",
        pick.why_costs_incomparable, quoted_name(*pick.runner_up),
        effects_words(comparison, *pick.runner_up));
  if (pick.best == nullptr)
    return fmt::format(
        "The variants cannot be judged, as none gets its jobs done. In the base, {}.",
        lost_jobs_words(comparison.base()));
  const ComparedVariant& featured = featured_variant(comparison, pick);
  const bool is_best = &featured == pick.best;
  std::string text =
      fmt::format("{} Against {} {}.{}", choice_words(comparison, pick),
                  is_best ? "the base, it" : "it, " + quoted_name(featured),
                  effects_words(comparison, featured), load_words(comparison, featured));
  for (const ComparedVariant* each : {pick.best, pick.runner_up}) {
    const bool decides =
        pick.rule == RankingRule::kLosesFewestJobs || pick.rule == RankingRule::kFinishesJobs;
    if (loses_jobs(each->measurement.summary) && (each == pick.best || decides))
      text += fmt::format(" In {}, {}.", quoted_name(*each),
                          lost_jobs_words(each->measurement.summary));
  }
  return text + caveat_words(comparison, featured);
}

}  // namespace muster
