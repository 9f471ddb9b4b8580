#include "planner/search/review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "planner/bisection.hpp"
#include "planner/compare/pairing.hpp"
#include "planner/objectives.hpp"
#include "sim/compile/cost_window.hpp"

namespace muster::planning {
namespace {

constexpr int kReviewRuns = 10;
constexpr int kFrontierRuns = 4;
constexpr double kSteadySpread = 0.25;
constexpr double kSteadyCost = 0.02;
constexpr double kDearestOnFrontier = 2;
constexpr std::size_t kFrontierPointsEachSide = 3;
constexpr auto kGrowthLadder = std::to_array(
    {1.0, 1.01, 1.02, 1.03, 1.05, 1.07, 1.1, 1.15, 1.2, 1.25, 1.3, 1.4, 1.5, 1.75, 2.0, 3.0});

// Where runs differ little, as those of a trace do, a few tell as much as many.
int runs_worth_having(const PointEvaluation& best, int most) {
  const auto steady = [](const ObjectiveMetric& metric) {
    return metric.estimate.sample.deviation() < kSteadySpread * std::abs(metric.objective.bound);
  };
  if (best.is_deterministic) return (most + 2) / 5;
  return std::ranges::all_of(best.metrics, steady) ? (most + 2) / 3 : most;
}

// Uses the seeds of the confirmation, so that differences from the best are paired.
TrialSeries review_series(const HoldoutResult& best, VariantChange change) {
  return {.change = std::move(change),
          .seed = best.measurement.summary.first_seed(),
          .runs = std::min(best.evaluation.runs, runs_worth_having(best.evaluation, kReviewRuns))};
}

std::vector<double> shares_lost(const Measurement& measurement) {
  std::vector<double> shares = figures_of(measurement, std::nullopt, {"jobs", "succeeded"});
  const std::vector<double> all = figures_of(measurement, std::nullopt, {"jobs", "submitted"});
  for (std::size_t run = 0; run < all.size(); ++run) {
    shares[run] = all[run] > 0 ? 1 - shares[run] / all[run] : 0;
  }
  return shares;
}

std::optional<ObjectiveMetric> missed_by_the_mean(const PointEvaluation& evaluation) {
  if (evaluation.stopped_by) return evaluation.stopped_by;
  const auto worst = std::ranges::max_element(evaluation.metrics, {}, &ObjectiveMetric::excess);
  return worst->excess() > 1e-12 ? std::optional(evaluation.failing_metric(worst->index))
                                 : std::nullopt;
}

// A short list of jobs grows by whole jobs, and so perhaps by less than was asked.
double growth_between(const HoldoutResult& before, const HoldoutResult& after) {
  const auto jobs = [](const HoldoutResult& each) {
    return estimate_at(each.measurement.summary.estimates(), {"jobs", "submitted"}).sample;
  };
  if (jobs(before).deviation() > 0 || jobs(before).mean().value_or(0) == 0) return HUGE_VAL;
  return jobs(after).mean().value_or(0) / *jobs(before).mean();
}

// Points a few steps below and above `best`, along the pool that costs most.
Search::RunRequests ladder_around(const Point& best, SearchSpace& space, int runs) {
  std::optional<std::size_t> leading;
  double least_price = HUGE_VAL;
  for (std::size_t axis = 0; axis < best.size(); ++axis) {
    if (!space.sizes_a_pool(axis)) continue;
    const double hourly_price =
        space.sizing_of(space.moved(best, axis, -best[axis]).value_or(best)).hourly_price;
    if (hourly_price < least_price) leading = axis;
    least_price = std::min(least_price, hourly_price);
  }
  Search::RunRequests requests;
  if (!leading) return requests;
  const int stride = std::max(1, best[*leading] / 25);
  for (const int strides : {-2, 1, 3}) {
    if (const auto point = space.moved(best, *leading, strides * stride)) requests[*point] = runs;
  }
  return requests;
}

// The best is listed with the figures of its confirmation, and is never left out.
std::vector<PointEvaluation> efficient_points(const Search& search, const Plan& plan) {
  const PointEvaluation& best = *search.find(plan.best.evaluation.point);
  std::vector<const PointEvaluation*> points;
  for (const PointEvaluation& each : search.seen()) {
    if (&each == &best || each.stopped_by || !each.worst(plan.binding.index)->unmeasured.empty())
      continue;
    const bool same_rate =
        plan.basis == CostBasis::kWindow && each.monthly_bill == plan.best.evaluation.monthly_bill;
    if (same_rate || each.cost_ratio(best) > kDearestOnFrontier) continue;
    std::vector<Feasibility> others = each.feasibilities;
    others[plan.binding.index] = Feasibility::kPasses;
    if (std::ranges::min(others) >= Feasibility::kLeansToPass) points.push_back(&each);
  }
  std::ranges::stable_sort(points, {}, [&](const auto* each) { return each->cost_ratio(best); });
  const auto badness = [&](const PointEvaluation& each) {
    const ObjectiveMetric& metric = each.matching_metric(plan.binding);
    return -slack_of(metric.objective, metric.estimate.sample.mean().value_or(0));
  };
  const double of_best = badness(plan.best.evaluation);
  std::vector<PointEvaluation> cheaper;
  std::vector<PointEvaluation> frontier = {plan.best.evaluation};
  for (const PointEvaluation* each : points) {
    const bool saves = each->cost_ratio(best) < 1;
    std::vector<PointEvaluation>& side = saves ? cheaper : frontier;
    const bool improves = side.empty() || badness(*each) < badness(side.back());
    if (improves && (!saves || badness(*each) > of_best)) side.push_back(*each);
  }
  frontier.resize(std::min(frontier.size(), 1 + kFrontierPointsEachSide));
  const auto kept = static_cast<std::ptrdiff_t>(std::min(cheaper.size(), kFrontierPointsEachSide));
  frontier.insert(frontier.begin(), cheaper.end() - kept, cheaper.end());
  return frontier;
}

}  // namespace

HoldoutResult evaluate_holdout(TrialRunner& runner, const Point& point, const TrialSeries& series,
                               SearchCriteria criteria) {
  const Measurement measurement = runner.measure(series);
  return {measurement, PointEvaluation::of(point, series.change, measurement, criteria)};
}

HoldoutResult evaluate_today(TrialRunner& runner, const HoldoutResult& best,
                             SearchCriteria criteria) {
  TrialSeries series = review_series(best, {});
  HoldoutResult today = evaluate_holdout(runner, {}, series, criteria);
  // Costs that vary from seed to seed can be compared only over the same seeds.
  if (std::max(today.evaluation.cost_spread(), best.evaluation.cost_spread()) < kSteadyCost)
    return today;
  series.runs = best.evaluation.runs;
  return evaluate_holdout(runner, {}, series, criteria);
}

void count_losses(Plan& plan) {
  const std::vector<double> before = shares_lost(plan.today.measurement);
  const std::vector<double> after = shares_lost(plan.best.measurement);
  for (std::size_t run = 0; run < before.size(); ++run)
    plan.more_lost.add(after[run] - before[run]);
  plan.loses_more_jobs = plan.more_lost.mean() > plan.more_lost.margin(0.95).value_or(0);
}

std::string workloads_falling_behind(const Summary& summary) {
  // A smaller backlog will grow too, if the idle nodes could not have cleared it.
  const bool overloaded =
      summary.mean({"window", "cost", "deferred"}) > summary.mean({"window", "cost", "idle"});
  const double most = overloaded ? 0.05 : kLargeBacklog;
  const std::vector<Workload>& workloads = summary.compiled().scenario().workloads;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < workloads.size(); ++index) {
    if (summary.mean({"window", "cost", "deferred"}, index) >
        most * summary.mean({"window", "cost", "total"}, index))
      names.push_back(workloads[index].name);
  }
  if (names.size() < 2) return names.empty() ? "" : in_quotes(names[0]);
  return in_quotes(names[0]) + " and " + counted(std::ssize(names) - 1, "other workload");
}

Headroom find_headroom(TrialRunner& runner, const Plan& plan) {
  std::map<int, ObjectiveMetric> broken;
  std::map<int, double> reached = {{0, 1}};
  const auto absorbs = [&](int rung) {
    const std::string growth = fmt::format("{:.6g}", plan.request.growth * kGrowthLadder.at(rung));
    const VariantChange grown = VariantChange{.set = plan.best.evaluation.set}.with(
        {"growth", growth, plan.request.origin});
    // The load may grow past the limits on input.
    if (!runner.can_run(grown)) return false;
    TrialSeries series = review_series(plan.best, grown);
    series.may_stop = true;
    const HoldoutResult trial = evaluate_holdout(runner, {}, series, plan.criteria());
    const auto missed = missed_by_the_mean(trial.evaluation);
    if (missed) broken[rung] = *missed;
    if (!missed) reached[rung] = std::min(kGrowthLadder.at(rung), growth_between(plan.best, trial));
    return !missed;
  };
  const int rung = last_that(absorbs, 0, static_cast<int>(kGrowthLadder.size()));
  if (!broken.contains(rung + 1)) return {.factor = reached[rung]};
  return {reached[rung], kGrowthLadder.at(rung + 1), broken[rung + 1]};
}

std::vector<PointEvaluation> trace_frontier(Search& search, SearchSpace& space, const Plan& plan) {
  const int runs = runs_worth_having(plan.best.evaluation, kFrontierRuns);
  search.run(ladder_around(plan.best.evaluation.point, space, runs));
  while (true) {
    std::vector<PointEvaluation> frontier = efficient_points(search, plan);
    Search::RunRequests requests;
    for (const PointEvaluation& each : frontier) {
      if (each.runs < runs) requests[each.point] = runs;
    }
    if (requests.empty()) return frontier;
    search.run(requests);
  }
}

}  // namespace muster::planning
