#include "planner/compare/recommendation.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>

#include "planner/compare/pairing.hpp"
#include "planner/objectives.hpp"

namespace muster {
namespace {

using RankingRule = Recommendation::RankingRule;
// Gives a candidate's value in each run, or a single value for all its runs. Less is better.
using Figures = std::function<std::vector<double>(const Measurement&)>;

// A lead smaller than the sum of these two decides nothing, however significant it is.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

constexpr Tolerance kOnePercent{.relative = 0.01};

Figures metric_figures(std::vector<std::string> path, double sign = 1) {
  return [path = std::move(path), sign](const Measurement& measurement) {
    std::vector<double> figures = figures_of(measurement, std::nullopt, path);
    for (double& figure : figures) figure *= sign;
    return figures;
  };
}

Figures unless(const std::function<bool(const Summary&)>& holds) {
  return [holds](const Measurement& each) { return std::vector{holds(each.summary) ? 0.0 : 1.0}; };
}

// The share of the jobs that are left waiting, or that fail with no objective to allow it.
std::vector<double> unallowed_loss_shares(const Measurement& measurement) {
  const std::vector<bool> may_fail = failures_allowed(*measurement.compiled);
  std::vector<double> lost = figures_of(measurement, std::nullopt, {"jobs", "stuck"});
  for (std::size_t workload = 0; workload < may_fail.size(); ++workload) {
    if (may_fail[workload] || measurement.summary.mean({"jobs", "failed"}, workload) == 0) continue;
    std::ranges::transform(lost, figures_of(measurement, workload, {"jobs", "failed"}),
                           lost.begin(), std::plus());
  }
  const std::vector<double> all = figures_of(measurement, std::nullopt, {"jobs", "submitted"});
  for (std::size_t run = 0; run < all.size(); ++run) lost[run] /= std::max(1.0, all[run]);
  return lost;
}

// The largest share of its replicas that any service lacks, with no objective to allow it.
std::vector<double> unallowed_lack_of_replicas(const Measurement& measurement) {
  std::vector<double> most(measurement.trials.size());
  for (const std::vector<std::string>& path : unbounded_services(measurement.summary)) {
    std::ranges::transform(most, figures_of(measurement, std::nullopt, path), most.begin(),
                           std::ranges::max);
  }
  return most;
}

// The largest miss of any objective, as a share of its bound.
std::vector<double> worst_miss(const Measurement& measurement) {
  double worst = 0;
  for (const ObjectiveResult& result : evaluate_objectives(measurement.summary)) {
    if (!result.unmeasured.empty()) return {std::numeric_limits<double>::max()};
    const double bound = std::abs(result.objective->bound);
    const double slack = slack_of(*result.objective, *result.estimate->sample.mean());
    worst = std::max(worst, -slack / (bound > 0 ? bound : 1));
  }
  return {worst};
}

// Narrows the candidates down, one rule at a time.
class CandidateFilter {
 public:
  explicit CandidateFilter(const Comparison& comparison)
      : confidence_(1 - 0.025 / static_cast<double>(comparison.variants.size() - 1)) {
    for (const ComparedVariant& each : comparison.variants) left_.push_back(&each);
  }

  // Drops the candidates that trail the leader both significantly and by more than the tolerance.
  void narrow(RankingRule rule, const Figures& figures_for, Tolerance tolerance = {}) {
    std::map<const ComparedVariant*, std::vector<double>> figures;
    for (const ComparedVariant* each : left_) figures[each] = figures_for(each->measurement);
    const auto mean = [&](const ComparedVariant* each) {
      return sample_of(figures[each]).mean().value_or(HUGE_VAL);
    };
    const ComparedVariant* leader = std::ranges::min(left_, {}, mean);
    const double least_lead = tolerance.relative * std::abs(mean(leader)) + tolerance.absolute;
    const auto keeps_up = [&](const ComparedVariant* each) {
      std::vector<double> gaps = figures[each];
      std::ranges::transform(gaps, figures[leader], gaps.begin(), std::minus());
      const SampleStatistics gap = sample_of(gaps);
      return !(gap.mean() > std::max(least_lead, gap.margin(confidence_).value_or(0)));
    };
    const auto dropped = std::ranges::stable_partition(left_, keeps_up);
    if (dropped.empty()) return;
    result_.rule = rule;
    result_.runner_up = std::ranges::min(dropped, {}, mean);
    result_.some_lose_more_jobs |= rule <= RankingRule::kLosesFewestJobs;
    result_.some_lack_replicas |= rule == RankingRule::kKeepsServicesUp;
    left_.erase(dropped.begin(), dropped.end());
  }

  [[nodiscard]] std::string why_costs_incomparable(CostBasis basis) const {
    for (const ComparedVariant* each : left_) {
      std::string why_unknown =
          why_costs_do_not_compare(left_[0]->measurement.summary, each->measurement.summary, basis);
      if (!why_unknown.empty()) return why_unknown;
    }
    return "";
  }

  // A tie goes to the earliest, so the base is kept unless a change is clearly better.
  [[nodiscard]] Recommendation result() const {
    Recommendation pick = result_;
    pick.best = left_[0];
    if (left_.size() == 1) return pick;
    pick.rule = RankingRule::kTies;
    pick.runner_up = left_[1];
    return pick;
  }

 private:
  double confidence_;
  std::vector<const ComparedVariant*> left_;
  Recommendation result_;
};

}  // namespace

Recommendation recommend(const Comparison& comparison) {
  // The cost of a whole run is not known if the drain has cut the run off.
  const auto finishes_jobs = [&](const Summary& summary) {
    return (summary.mean({"jobs", "succeeded"}) > 0 || summary.mean({"jobs", "submitted"}) == 0) &&
           (comparison.basis == CostBasis::kWindow || !summary.cut_short());
  };
  const auto can_be_judged = [&](const ComparedVariant& each) {
    return finishes_jobs(each.measurement.summary);
  };
  if (comparison.base().runs() < 2 || std::ranges::none_of(comparison.variants, can_be_judged))
    return {.runner_up = &comparison.variants[1]};

  // A gain as small as a scheduling cycle of one second is no reason to change, unless the jobs are
  // that short.
  const Tolerance of_times{
      .relative = 0.01,
      .absolute = std::min(60.0, 0.01 * comparison.base().mean({"turnaround", "mean"}))};
  CandidateFilter list(comparison);
  const Figures cost = metric_figures(cost_metric(comparison.basis));
  list.narrow(RankingRule::kFinishesJobs, unless(finishes_jobs));
  // Lost jobs are checked before the objectives, because losing jobs frees room for the rest.
  list.narrow(RankingRule::kLosesFewestJobs, unallowed_loss_shares,
              {.absolute = kNegligibleShareLost});
  list.narrow(RankingRule::kKeepsServicesUp, unallowed_lack_of_replicas,
              {.absolute = kNegligibleShareLost});
  list.narrow(RankingRule::kMeetsObjectives, unless(meets_objectives));
  list.narrow(RankingRule::kLosesFewestJobs, unallowed_loss_shares);
  list.narrow(RankingRule::kClosestToObjectives, worst_miss, kOnePercent);
  if (std::string why_unknown = list.why_costs_incomparable(comparison.basis); !why_unknown.empty())
    return {.runner_up = &comparison.variants[1], .why_costs_incomparable = std::move(why_unknown)};
  list.narrow(RankingRule::kCostsLeast, cost, kOnePercent);
  list.narrow(RankingRule::kQueuesLeast, metric_figures({"queued", "mean"}), of_times);
  list.narrow(RankingRule::kHighestGoodput, metric_figures({"goodput"}, -1), kOnePercent);
  list.narrow(RankingRule::kShortestTurnaround, metric_figures({"turnaround", "mean"}), of_times);
  list.narrow(RankingRule::kCostsLeast, cost, {.relative = 1e-3});
  return list.result();
}

}  // namespace muster
