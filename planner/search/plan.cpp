#include "planner/search/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "planner/objectives.hpp"
#include "planner/search/review.hpp"

namespace muster::planning {
namespace {

constexpr int kLeastConfirmingRuns = 10;

// The chance that a winner is confirmed, if it is as good as the search found it.
constexpr double kPower = 0.995;
constexpr int kRunsOfTheClosest = 5;
constexpr int kTrialsOfReview = 60;
constexpr double kSameCost = 0.995;

// Fixed before the fresh seeds are run: a test that could stop once it passes would flatter.
int runs_to_confirm(const Evidence& evidence, double confidence) {
  double runs = kLeastConfirmingRuns;
  for (const Reading& reading : evidence.readings) {
    const Sample& sample = reading.estimate.sample;
    if (sample.deviation() == 0) continue;
    const double room = room_under(reading.objective, *sample.mean());
    const double root =
        (normal_quantile(confidence) + normal_quantile(kPower)) * sample.deviation() / room;
    runs = std::max(runs, 2 + std::ceil(root * root));
  }
  return static_cast<int>(std::min<double>(runs, kMostConfirmingRuns));
}

class Planner {
 public:
  Planner(Lab& lab, const PlanRequest& request, std::uint64_t seed)
      : lab_(&lab),
        request_(&request),
        space_(lab, request.vary, seed),
        search_(lab, space_, request, seed),
        seed_(seed),
        fresh_seed_(seed + kMostSearchRuns) {}

  Plan run() {
    while (const Evidence* winner = search_.cheapest()) {
      if (auto confirmed = confirm(*winner)) return finish(review(std::move(*confirmed)));
      ++rejected_;
    }
    return finish(explain_failure());
  }

 private:
  Appraisal appraise_afresh(const Point& point, int runs) {
    lab_->expect(kTrialsOfReview);
    const std::uint64_t seed = std::exchange(fresh_seed_, fresh_seed_ + runs);
    return appraise(*lab_, point, {space_.change_at(point), seed, runs}, request_->confidence);
  }

  // Each test is stricter than the one before, so that trying again and again gains little. A
  // winner whose means hold, but not surely enough, has a second and longer test.
  std::optional<Appraisal> confirm(const Evidence& winner) {
    Evidence basis = winner;
    for (int test = 0;; ++test) {
      const double confidence = 1 - (1 - request_->confidence) / (1 << std::min(tests_++, 6));
      Appraisal fresh = appraise_afresh(winner.point, runs_to_confirm(basis, confidence));
      const auto missed = std::ranges::find_if_not(
          fresh.evidence.readings, [&](const Reading& each) { return each.met(confidence); });
      if (missed == fresh.evidence.readings.end()) return fresh;
      if (test > 0 || fresh.evidence.excess() >= 0 || fresh.evidence.runs == kMostConfirmingRuns) {
        search_.reject(winner.point, missed->index);
        return std::nullopt;
      }
      basis = std::move(fresh.evidence);
    }
  }

  Plan start_plan(Appraisal best) {
    Appraisal today = appraise_today(*lab_, best, request_->confidence);
    return {
        .request = *request_, .seed = seed_, .best = std::move(best), .today = std::move(today)};
  }

  Plan review(Appraisal best) {
    Plan plan = start_plan(std::move(best));
    plan.feasible = true;
    count_losses(plan);
    for (const Point& point : search_.just_below(plan.best.evidence.point)) {
      if (const Evidence* below = search_.find(point)) plan.one_fewer.push_back(*below);
    }
    plan.binding = binding_objective(plan);
    lab_->expect(kTrialsOfReview / 2);
    plan.headroom = find_headroom(*lab_, plan);
    lab_->expect(0);
    plan.frontier = trace_frontier(search_, space_, plan);
    return plan;
  }

  // The nearest to its bound, among those that a node fewer breaks if there are any.
  static std::size_t binding_objective(const Plan& plan) {
    std::vector<std::pair<bool, double>> ranks;
    for (std::size_t each = 0; each < plan.best.evidence.standings.size(); ++each) {
      const auto breaks = [&](const Evidence& below) {
        return below.standings[each] <= Standing::kLeansToFail;
      };
      ranks.emplace_back(std::ranges::any_of(plan.one_fewer, breaks),
                         plan.best.evidence.excess(each));
    }
    return std::ranges::max_element(ranks) - ranks.begin();
  }

  Plan explain_failure() {
    const auto distance = [&](const Evidence& each) {
      const Sizing sizing = space_.size_up(each.point);
      return std::tuple(each.excess(), -sizing.cover, -sizing.rate);
    };
    const Point closest = std::ranges::min_element(search_.seen(), {}, distance)->point;
    Plan plan = start_plan(appraise_afresh(closest, kRunsOfTheClosest));
    plan.binding = binding_objective(plan);
    if (const Minimum* unmet = space_.size_up(closest).unmet) plan.unmet_bound = unmet->what;
    return plan;
  }

  Plan finish(Plan plan) {
    for (const Variable& variable : request_->vary) plan.grid_points *= variable.size();
    plan.points_tried = static_cast<int>(search_.seen().size());
    plan.trials = lab_->trials();
    plan.trials_stopped = lab_->stopped();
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
    if (plan.feasible) warn_of_edges(plan);
    const Evidence& today = plan.today.evidence;
    if (plan.feasible && today.standing() == Standing::kPasses &&
        today.cost_ratio(plan.best.evidence) < kSameCost)
      plan.warnings.emplace_back(
          "today's cluster meets the objectives too, and costs less than the plan");
    return plan;
  }

  void warn_of_edges(Plan& plan) const {
    for (std::size_t axis = 0; axis < request_->vary.size(); ++axis) {
      const Variable& variable = request_->vary[axis];
      if (space_.sizes_a_pool(axis) && variable.size() > 1 && plan.best.evidence.point[axis] == 0 &&
          variable.values.front() != "0") {
        plan.warnings.push_back(variable.path + " is at the bottom of its range, so fewer may do");
      }
    }
  }

  Lab* lab_;
  const PlanRequest* request_;
  Space space_;
  Search search_;
  std::uint64_t seed_;
  std::uint64_t fresh_seed_;
  int tests_ = 0;
  int rejected_ = 0;
};

}  // namespace

Plan make_plan(Lab& lab, const PlanRequest& request, std::uint64_t seed) {
  if (request.vary.empty()) {
    throw InputError(request.origin, "there is nothing to vary",
                     "add plan: {vary: {nodePools.NAME.count: {from: 0, to: 40}}}, or use --vary");
  }
  if (lab.blueprint({})->scenario().objectives.empty()) {
    throw InputError(request.origin, "there are no objectives, so no nodes would be cheapest",
                     "add one, such as objectives: [{metric: wait.p95, atMost: 10m}]");
  }
  return Planner(lab, request, seed).run();
}

}  // namespace muster::planning
