#include "planner/search/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/maps.hpp"
#include "planner/objectives.hpp"
#include "planner/search/implicit_objectives.hpp"
#include "planner/search/review.hpp"
#include "planner/search/sequential.hpp"

namespace muster::planning {
namespace {

constexpr int kLeastConfirmingRuns = 10;
constexpr int kRunsOfTheClosest = 5;
constexpr int kTrialsOfReview = 60;
constexpr int kMostRounds = 3;
constexpr double kSameCost = 0.995;

// The first metric that is not worth more runs. The search's runs may add to the futility, but
// never reduce it.
auto first_futile(const std::vector<ObjectiveMetric>& fresh, const PointEvaluation& searched,
                  double min_effect_size) {
  return std::ranges::find_if(fresh, [&](const ObjectiveMetric& metric) {
    const double before = futility(searched.metrics[&metric - fresh.data()], min_effect_size);
    return futility(metric, min_effect_size) + std::max(0.0, before) >= 1;
  });
}

class Planner {
 public:
  Planner(TrialRunner& runner, const PlanRequest& request, std::uint64_t seed)
      : runner_(&runner),
        request_(&request),
        space_(runner, request.vary, seed),
        search_(runner, space_, request, seed),
        seed_(seed),
        fresh_seed_(seed + kMostSearchRuns) {}

  Plan run() {
    while (const PointEvaluation* winner = search_.cheapest()) {
      if (auto confirmed = confirm(*winner)) return finish(review(std::move(*confirmed)));
      ++rejected_;
    }
    return finish(explain_failure());
  }

  // Requires: run() gave the plan.
  std::vector<Objective> objectives_lacking(const Plan& plan) {
    const Summary& best = plan.best.measurement.summary;
    const bool loses_jobs = best.mean({"jobs", "stuck"}) + best.mean({"jobs", "failed"}) > 0;
    if (!plan.feasible || (!loses_jobs && unbounded_services(best).empty())) return {};
    const std::array others = {plan.today,
                               evaluate_on_fresh_seeds(search_.largest(), kRunsOfTheClosest)};
    std::vector<Objective> lacking = objectives_for_services(best, others);
    if (loses_jobs) append_to(lacking, objectives_against_lost_jobs(best, others));
    return lacking;
  }

 private:
  [[nodiscard]] SearchCriteria criteria() const { return {request_->confidence, space_.basis()}; }

  HoldoutResult evaluate_on_fresh_seeds(const Point& point, int runs) {
    runner_->expect(kTrialsOfReview);
    return evaluate_holdout(*runner_, point, {space_.change_at(point), fresh_seed_, runs},
                            criteria());
  }

  // Tests a winner on fresh seeds. The error rate halves with each rejected winner, to correct for
  // repeated testing.
  std::optional<HoldoutResult> confirm(const PointEvaluation& winner) {
    const double confidence = 1 - (1 - request_->confidence) / (1 << std::min(rejected_, 6));
    const auto proved = [&](const ObjectiveMetric& each) { return is_proved(each, confidence); };
    for (int runs = kLeastConfirmingRuns;;
         runs = std::min(runs + 2 * (1 + runs / 12), kMostConfirmingRuns)) {
      HoldoutResult fresh = evaluate_on_fresh_seeds(winner.point, runs);
      const std::vector<ObjectiveMetric>& metrics = fresh.evaluation.metrics;
      if (std::ranges::all_of(metrics, proved)) return fresh;
      const auto missed = runs == kMostConfirmingRuns
                              ? std::ranges::find_if_not(metrics, proved)
                              : first_futile(metrics, winner, search_.min_effect_size(runs));
      if (missed == metrics.end()) continue;
      search_.reject(winner.point, missed->index, runs);
      fresh_seed_ += runs;
      return std::nullopt;
    }
  }

  Plan start_plan(HoldoutResult best) {
    HoldoutResult today = evaluate_today(*runner_, best, criteria());
    return {.request = *request_,
            .seed = seed_,
            .basis = space_.basis(),
            .best = std::move(best),
            .today = std::move(today)};
  }

  Plan review(HoldoutResult best) {
    Plan plan = start_plan(std::move(best));
    plan.feasible = true;
    count_losses(plan);
    for (const Point& point : search_.just_below(plan.best.evaluation.point)) {
      if (const PointEvaluation* below = search_.find(point)) plan.one_fewer.push_back(*below);
    }
    plan.binding = binding_metric(plan);
    plan.binds = one_fewer_breaks(plan, plan.binding);
    plan.falls_behind = workloads_falling_behind(plan.best.measurement.summary);
    runner_->expect(kTrialsOfReview / 2);
    plan.headroom = find_headroom(*runner_, plan);
    runner_->expect(0);
    plan.frontier = trace_frontier(search_, space_, plan);
    return plan;
  }

  static bool one_fewer_breaks(const Plan& plan, const ObjectiveMetric& metric) {
    return std::ranges::any_of(plan.one_fewer, [&](const PointEvaluation& below) {
      return below.feasibilities[metric.index] <= Feasibility::kLeansToFail &&
             below.failing_metric(metric.index).measures_the_same_as(metric);
    });
  }

  // The metric nearest to its bound, preferring those that one node fewer breaks.
  static ObjectiveMetric binding_metric(const Plan& plan) {
    const auto rank = [&](const ObjectiveMetric& metric) {
      return std::tuple(one_fewer_breaks(plan, metric), metric.excess(),
                        &metric == plan.best.evaluation.worst(metric.index));
    };
    return *std::ranges::max_element(plan.best.evaluation.metrics, {}, rank);
  }

  Plan explain_failure() {
    const auto distance = [&](const PointEvaluation& each) {
      const PoolSizing sizing = space_.sizing_of(each.point);
      return std::tuple(each.excess(), -sizing.supply_ratio, -sizing.hourly_price);
    };
    const Point closest = std::ranges::min_element(search_.seen(), {}, distance)->point;
    Plan plan = start_plan(evaluate_on_fresh_seeds(closest, kRunsOfTheClosest));
    plan.binding = binding_metric(plan);
    if (const CapacityConstraint* unmet = space_.sizing_of(closest).unmet)
      plan.unmet_bound = unmet->what;
    return plan;
  }

  Plan finish(Plan plan) {
    for (const PlanVariable& variable : request_->vary) plan.grid_points *= variable.size();
    plan.points_tried = static_cast<int>(search_.seen().size());
    plan.trials = runner_->trials();
    plan.trials_stopped = runner_->stopped();
    plan.rejected = rejected_;
    plan.warnings = plan.best.measurement.summary.warnings();
    if (search_.cut_short()) {
      plan.warnings.push_back(fmt::format(
          "the search stopped after {} trials (plan.maxTrials), so it may have missed a {}plan",
          request_->max_trials, plan.feasible ? "cheaper " : ""));
    }
    if (search_.saw_anomaly()) {
      plan.warnings.emplace_back(
          "a cluster missed an objective that a smaller one met, so more nodes do not always help");
    }
    if (plan.loses_more_jobs) {
      plan.warnings.emplace_back("the plan loses more jobs than today's cluster does");
    }
    if (!plan.feasible) return plan;
    warn_of_edges(plan);
    if (!plan.falls_behind.empty()) {
      plan.warnings.push_back("the plan does not keep up with " + plan.falls_behind +
                              ", so waits will go on growing after the horizon; give a longer "
                              "horizon, or a stricter objective on queued");
    }
    plan.short_window = space_.short_window();
    if (!plan.short_window.empty()) plan.warnings.push_back(plan.short_window);
    const PointEvaluation& today = plan.today.evaluation;
    if (today.feasibility() == Feasibility::kPasses &&
        today.cost_ratio(plan.best.evaluation) < kSameCost)
      plan.warnings.emplace_back(
          "today's cluster meets the objectives too, and costs less than the plan");
    return plan;
  }

  void warn_of_edges(Plan& plan) const {
    for (std::size_t axis = 0; axis < request_->vary.size(); ++axis) {
      const PlanVariable& variable = request_->vary[axis];
      if (space_.sizes_a_pool(axis) && variable.size() > 1 &&
          plan.best.evaluation.point[axis] == 0 && variable.values.front() != "0") {
        plan.warnings.push_back(variable.path + " is at the bottom of its range, so fewer may do");
      }
      if (!space_.sets_a_commitment(axis) || !variable.ordered || variable.size() < 2 ||
          variable.path.find("discount") != std::string::npos)
        continue;
      const int at = plan.best.evaluation.point[axis];
      if (at == variable.size() - 1)
        plan.warnings.push_back(variable.path +
                                " is at the top of its range, so more may save more");
      if (at == 0 && variable.values.front() != "0")
        plan.warnings.push_back(variable.path +
                                " is at the bottom of its range, so less may cost less");
    }
  }

  TrialRunner* runner_;
  const PlanRequest* request_;
  SearchSpace space_;
  Search search_;
  std::uint64_t seed_;
  std::uint64_t fresh_seed_;
  int rejected_ = 0;
};

}  // namespace

Plan make_plan(TrialRunner& runner, const PlanRequest& request, std::uint64_t seed) {
  if (request.vary.empty()) {
    throw InputError(request.origin, "there is nothing to vary",
                     "add plan: {vary: {nodePools.NAME.count: {from: 0, to: 40}}}, or use --vary");
  }
  if (runner.compiled({})->scenario().objectives.empty()) {
    throw InputError(request.origin, "there are no objectives, so no nodes would be cheapest",
                     "add one, such as objectives: [{metric: queued.p95, atMost: 10m}]");
  }
  std::optional<Plan> plan;
  std::vector<std::string> additions;
  // An added objective against stuck jobs can lead to a cluster on which they fail instead, which
  // needs another round.
  for (int round = 1;; ++round) {
    Planner planner(runner, request, seed);
    Plan found = planner.run();
    if (plan && !found.feasible) return std::move(*plan);
    found.warnings.insert(found.warnings.end(), additions.begin(), additions.end());
    const std::vector<Objective> lacking =
        round < kMostRounds ? planner.objectives_lacking(found) : std::vector<Objective>();
    if (lacking.empty()) return found;
    plan = std::move(found);
    for (const Objective& objective : lacking) {
      runner.add_objective(objective);
      additions.push_back(why_added(objective));
    }
  }
}

}  // namespace muster::planning
