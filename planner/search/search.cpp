#include "planner/search/search.hpp"

#include <algorithm>
#include <cmath>

#include "base/maps.hpp"
#include "base/random.hpp"
#include "planner/search/guide.hpp"
#include "planner/search/sequential.hpp"

namespace muster::planning {
namespace {

constexpr int kSpotChecks = 4;
// About what close calls, the confirmation and the review take.
constexpr int kTrialsAfterExploring = 60;
// Two points that pass are not worth more runs to tell apart than this, nor a smaller saving.
constexpr int kMostRunsForCost = 16;
// Where the saving could still be this large, they are worth that many.
constexpr double kLargeSaving = 0.03;
constexpr int kMostRunsForALargeSaving = 64;
// More would be better spent on fresh seeds, which count towards the proof.
constexpr int kRunsBeforeConfirming = 8;
constexpr double kSavingWorthRuns = 0.002;
// How much the ratio of two points' costs is taken to vary from seed to seed, at least, where an
// autoscaler has a say. Rare busy runs decide it, which a few runs do not show.
constexpr double kElasticCostSpread = 0.07;
constexpr double kDeviationsOfDoubt = 2.5;
constexpr int kRunsOfAnEasyCall = 4;
// Close calls may take this share of maxTrials before more room is wanted of the next.
constexpr double kPatience = 0.08;
constexpr double kMostRoomWanted = 0.6;

bool in_doubt(const Evidence& evidence) {
  return evidence.feasibility() == Feasibility::kLeansToFail ||
         evidence.feasibility() == Feasibility::kLeansToPass;
}

std::pair<double, double> size_of(const std::pair<Point, Sizing>& candidate) {
  return {candidate.second.cover, candidate.second.rate};
}

int more_runs_for(const Evidence& evidence) {
  return std::min(evidence.runs + std::min(evidence.runs, kRunsForASpread), kMostSearchRuns);
}

}  // namespace

Search::Search(TrialRunner& runner, Space& space, const PlanRequest& request, std::uint64_t seed)
    : runner_(&runner),
      space_(&space),
      request_(&request),
      seed_(seed),
      window_(space.window()),
      dominance_(space, runner.compiled({})->scenario().objectives) {
  open_window();
  if (candidates_.empty()) {
    throw InputError(request.origin, "every point has a pool whose min is above its max",
                     "widen the ranges");
  }
}

void Search::open_window() {
  candidates_.clear();
  for (Point& point : window_.points()) {
    const Sizing sizing = space_->size_up(point);
    if (sizing.valid) candidates_.emplace_back(std::move(point), sizing);
  }
}

bool Search::move_window() {
  if (best_ == nullptr || window_.whole() || (window_.fine() && best_ == window_centre_))
    return false;
  window_centre_ = best_;
  window_.close_in_on(best_->point);
  open_window();
  return true;
}

const Evidence* Search::cheapest() {
  do {
    for (Orders orders = next_orders(); !orders.empty(); orders = next_orders()) run(orders);
  } while (!cut_short_ && move_window());
  return best_;
}

Search::Orders Search::next_orders() {
  if (seen_.empty()) return first_orders();
  Orders orders = explore();
  if (orders.empty()) orders = settle_close_calls();
  if (orders.empty()) orders = check_assumptions();
  if (orders.empty() || trials_ < request_->max_trials) return orders;
  cut_short_ = true;
  if (best_ == nullptr || !in_doubt(*best_) || best_->runs >= kRunsBeforeConfirming) return {};
  return {{best_->point, more_runs_for(*best_)}};
}

const Point& Search::largest() const {
  return std::ranges::max_element(candidates_, {}, size_of)->first;
}

// The largest cluster, and the cheapest that would be about two thirds busy.
Search::Orders Search::first_orders() {
  const auto thrift = [](const auto& each) {
    const Sizing& sizing = each.second;
    return std::tuple(sizing.unmet != nullptr, -std::min(sizing.cover, 1.5), sizing.rate);
  };
  return {{largest(), 1}, {std::ranges::min_element(candidates_, {}, thrift)->first, 1}};
}

// A near miss that costs more than the best will get no more runs, so nothing may rest on it.
bool Search::ruled_out(const Point& point, Feasibility feasibility) const {
  return std::ranges::any_of(seen_, [&](const Evidence& witness) {
    if (!dominance_.rules_out(witness, point, feasibility)) return false;
    return dominance_.rules_out(witness, point, Feasibility::kFails) ||
           witness.excess() > kFarMiss ||
           (witness.feasibility() != Feasibility::kFails &&
            (best_ == nullptr || witness.cost_ratio(*best_) < 1));
  });
}

// Once the only autoscaled pool is large enough, a higher max hardly changes the cost, and so a
// whole row of points would tie.
bool Search::merely_roomier(const Point& point) const {
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    if (!space_->caps_the_autoscaler(axis)) continue;
    for (Point lower = point; lower[axis]-- > 0;) {
      const Evidence* known = find(lower);
      if (known != nullptr && known->feasibility() >= Feasibility::kLeansToPass) return true;
    }
  }
  return false;
}

Search::Orders Search::explore() {
  const double to_beat = best_ != nullptr ? best_->mean_cost() : HUGE_VAL;
  std::vector<const Point*> open;
  for (const auto& [point, sizing] : candidates_) {
    if (sizing.least_cost >= to_beat || (bounds_hold_ && sizing.unmet != nullptr)) continue;
    if (!by_point_.contains(point) && !ruled_out(point, Feasibility::kLeansToFail) &&
        !merely_roomier(point))
      open.push_back(&point);
  }
  if (open.empty()) return {};
  // Where the best point has been a close call, one run is no guide to the others.
  const int runs = best_ != nullptr ? std::clamp(best_->runs / 4, 1, 4) : 1;
  Orders orders;
  for (Point& point : Guide(*space_, seen_, best_).choose(open, dominance_, request_->width)) {
    orders[std::move(point)] = runs;
  }
  const double halvings = std::log2(open.size() + 1) * static_cast<double>(open[0]->size());
  runner_->expect(kTrialsAfterExploring + 2 * runs * static_cast<int>(halvings));
  return orders;
}

bool Search::may_cost_less(const Evidence& rival) const {
  if (best_ == nullptr) return true;
  Sample saving;
  for (std::size_t run = 0; run < std::min(rival.costs.size(), best_->costs.size()); ++run) {
    saving.add(best_->costs[run] - rival.costs[run]);
  }
  if (saving.mean() > 0) return true;
  const double cost = best_->mean_cost();
  const Sizing sizing = space_->size_up(rival.point);
  double doubt = saving.margin(0.9).value_or(0.03 * cost) / cost;
  if (sizing.elastic && !best_->repeats) {
    // A few runs may all have missed the busy ones, so the widest spread seen stands in for theirs.
    const double spread =
        saving.size() < kRunsForASpread ? noisiest_cost_ : saving.deviation() / cost;
    doubt = std::max(doubt, std::max(kElasticCostSpread, kDeviationsOfDoubt * spread) /
                                std::sqrt(saving.size()));
  }
  const double possible = *saving.mean() / cost + doubt;
  return possible > kSavingWorthRuns &&
         saving.size() < (possible > kLargeSaving ? kMostRunsForALargeSaving : kMostRunsForCost) &&
         (sizing.elastic || rival.runs < best_->runs) && sizing.least_cost < cost &&
         !merely_roomier(rival.point);
}

Search::Orders Search::settle_close_calls() {
  runner_->expect(kTrialsAfterExploring);
  Orders orders;
  if (best_ != nullptr && (in_doubt(*best_) || !best_->repeats) &&
      best_->runs < kRunsBeforeConfirming)
    orders[best_->point] = more_runs_for(*best_);
  for (const Evidence& rival : seen_) {
    if (&rival == best_ || rival.feasibility() == Feasibility::kFails) continue;
    if (rival.runs >= kMostSearchRuns || !may_cost_less(rival)) continue;
    const bool spoken_for = rival.feasibility() == Feasibility::kLeansToFail &&
                            ruled_out(rival.point, Feasibility::kLeansToFail);
    if (spoken_for) continue;
    // Costs are compared on the seeds that both have.
    const bool best_lags =
        best_ != nullptr && best_->runs <= rival.runs && rival.cost_ratio(*best_) >= 1;
    const Evidence& next = best_lags ? *best_ : rival;
    orders[next.point] = more_runs_for(next);
  }
  return orders;
}

// The answer is not left to inference. The points just below the best are run, whatever has ruled
// them out; and before it is said that nothing passes, so are a few others.
Search::Orders Search::check_assumptions() {
  std::vector<Point> points;
  if (best_ != nullptr) {
    points = just_below(best_->point);
    append_to(points, other_mixes(*best_));
  } else {
    points = spot_checks();
  }
  Orders orders;
  for (const Point& point : points) {
    const Evidence* known = find(point);
    if (known == nullptr) {
      orders[point] = 1;
    } else if (best_ != nullptr && known->feasibility() == Feasibility::kLeansToFail &&
               may_cost_less(*known)) {
      orders[point] = more_runs_for(*known);
    } else if (best_ != nullptr && cost_is_untested(*known)) {
      orders[point] = kRunsOfAnEasyCall;
    }
  }
  return orders;
}

// Its first run may have been a rare one in which the autoscaler bought a dear node.
bool Search::cost_is_untested(const Evidence& rival) const {
  const Sizing sizing = space_->size_up(rival.point);
  return sizing.elastic && !best_->repeats && rival.runs < kRunsOfAnEasyCall &&
         rival.feasibility() >= Feasibility::kLeansToPass && sizing.least_cost < best_->mean_cost();
}

// Under an autoscaler, more nodes of one pool can spare dearer ones of another. These points have
// one more, with or without one fewer elsewhere; or the sizes of today.
std::vector<Point> Search::other_mixes(const Evidence& best) {
  if (!space_->size_up(best.point).elastic) return {};
  std::vector<Point> mixes = {space_->sized_as_today(best.point)};
  for (std::size_t axis = 0; axis < best.point.size(); ++axis) {
    const auto above =
        space_->sizes_a_pool(axis) ? space_->moved(best.point, axis, 1) : std::nullopt;
    if (!above) continue;
    mixes.push_back(*above);
    append_to(mixes, just_below(*above));
  }
  std::erase_if(mixes, [&](const Point& point) {
    const Sizing sizing = space_->size_up(point);
    return !sizing.valid || sizing.least_cost >= best.mean_cost() ||
           ruled_out(point, Feasibility::kFails);
  });
  return mixes;
}

// The largest cluster that has each pool at its smallest, and some points at random.
std::vector<Point> Search::spot_checks() const {
  std::vector<Point> points;
  for (std::size_t axis = 0; axis < space_->variables().size(); ++axis) {
    const auto rank = [&](const auto& each) { return std::pair(-each.first[axis], size_of(each)); };
    const auto& [point, sizing] = *std::ranges::max_element(candidates_, {}, rank);
    if (space_->sizes_a_pool(axis) && sizing.unmet == nullptr) points.push_back(point);
  }
  RandomStream random(seed_);
  for (int check = 0; check < kSpotChecks; ++check) {
    points.push_back(candidates_[random() % candidates_.size()].first);
  }
  return points;
}

std::vector<Point> Search::just_below(const Point& point) {
  std::vector<Point> below;
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    if (!space_->sizes_a_pool(axis)) continue;
    if (const auto moved = space_->moved(point, axis, -1)) below.push_back(*moved);
  }
  return below;
}

const Evidence* Search::find(const Point& point) const {
  const auto found = by_point_.find(point);
  return found == by_point_.end() ? nullptr : found->second;
}

void Search::run(const Orders& orders) {
  std::vector<TrialSeries> series;
  for (const auto& [point, runs] : orders) {
    const Evidence* known = find(point);
    series.push_back({.change = space_->change_at(point),
                      .seed = seed_,
                      .runs = std::max(runs, known != nullptr ? known->runs : 0),
                      .may_stop = true});
  }
  const int before = runner_->trials();
  const std::vector<Measurement> measurements = runner_->measure(series);
  trials_ += runner_->trials() - before;
  std::size_t index = 0;
  for (const auto& [point, runs] : orders) {
    Evidence*& slot = by_point_[point];
    if (slot == nullptr) slot = &seen_.emplace_back();
    *slot = Evidence::of(point, series[index].change, measurements[index],
                         {request_->confidence, space_->basis()});
    ++index;
    for (const Evidence& other : seen_) {
      saw_anomaly_ |= dominance_.learn(*slot, other) || dominance_.learn(other, *slot);
    }
    bounds_hold_ &=
        slot->feasibility() != Feasibility::kPasses || space_->size_up(point).unmet == nullptr;
  }
  take_stock();
}

void Search::reject(const Point& point, std::size_t objective, int runs) {
  rejected_[point] = objective;
  confirming_runs_ += runs;
  take_stock();
}

double Search::room_wanted(int more_runs) const {
  int spent = confirming_runs_ + more_runs;
  for (const Evidence& each : seen_) spent += std::max(0, each.runs - kRunsOfAnEasyCall);
  const double used = spent / (kPatience * request_->max_trials);
  return std::clamp(kRoomWorthProving * used, kRoomWorthProving, kMostRoomWanted);
}

void Search::take_stock() {
  for (const auto& [point, objective] : rejected_) {
    by_point_.at(point)->feasibilities[objective] = Feasibility::kFails;
  }
  best_ = nullptr;
  noisiest_cost_ = 0;
  const double wanted = room_wanted();
  for (Evidence& each : seen_) {
    for (const Reading& reading : each.readings) {
      Feasibility& feasibility = each.feasibilities[reading.index];
      if (feasibility != Feasibility::kPasses && each.runs >= kRunsForASpread &&
          futility(reading, wanted) >= 1)
        feasibility = Feasibility::kFails;
    }
    if (each.feasibility() < Feasibility::kLeansToPass) continue;
    noisiest_cost_ = std::max(noisiest_cost_, each.cost_spread());
    if (best_ == nullptr || each.cost_ratio(*best_) < 1 - 1e-9) best_ = &each;
  }
}

}  // namespace muster::planning
