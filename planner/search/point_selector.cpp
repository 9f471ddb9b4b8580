#include "planner/search/point_selector.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"

namespace muster::planning {
namespace {

constexpr std::size_t kMostObservations = 100;
constexpr std::size_t kMostCandidates = 200;
constexpr std::size_t kPointsBeforeTrust = 40;
constexpr double kLeastChance = 0.005;
// A saving that only the cost model predicts must be at least this large.
constexpr double kLeastSaving = 0.004;

// Keeps the latest observations, which are the nearest to where the search now is.
void keep_latest(std::vector<GaussianProcess::Observation>& observations) {
  const std::size_t surplus =
      observations.size() - std::min(observations.size(), kMostObservations);
  observations.erase(observations.begin(),
                     observations.begin() + static_cast<std::ptrdiff_t>(surplus));
}

}  // namespace

PointSelector::PointSelector(SearchSpace& space, const std::deque<PointEvaluation>& seen,
                             const PointEvaluation* best)
    : space_(&space),
      best_(best),
      models_trusted_(seen.size() >= kPointsBeforeTrust),
      iteration_(seen.size()),
      cost_(fit_cost(seen)) {
  for (std::size_t objective = 0; objective < seen.front().feasibilities.size(); ++objective) {
    objectives_.push_back(fit_objective(seen, objective));
  }
}

// The part of the log cost that prices explain. The cost model fits the residual, which for fixed
// pools is only the deferred work or the length of the run.
double PointSelector::price_level(const PoolSizing& sizing) const {
  return sizing.autoscaled && best_ != nullptr ? 0 : std::log(sizing.hourly_price + 1e-6);
}

GaussianProcess PointSelector::fit_cost(const std::deque<PointEvaluation>& seen) const {
  std::vector<GaussianProcess::Observation> observations;
  if (best_ == nullptr) return {observations, 0};
  const PoolSizing of_best = space_->sizing_of(best_->point);
  for (const PointEvaluation& each : seen) {
    // An overloaded cluster runs on for long, so its cost says nothing about feasible ones.
    if (each.excess() > 1) continue;
    const double ratio = std::log(std::clamp(each.cost_ratio(*best_), 1e-3, 1e3));
    const double explained = price_level(space_->sizing_of(each.point)) - price_level(of_best);
    observations.push_back({space_->features(each.point), ratio - explained, each.runs});
  }
  keep_latest(observations);
  return {observations, of_best.autoscaled ? 0.3 : 0.03};
}

GaussianProcess PointSelector::fit_objective(const std::deque<PointEvaluation>& seen,
                                             std::size_t objective) const {
  std::vector<GaussianProcess::Observation> observations;
  for (const PointEvaluation& each : seen) {
    if (each.stopped_by && each.stopped_by->index != objective) continue;
    observations.push_back({space_->features(each.point), each.excess(objective), each.runs});
  }
  keep_latest(observations);
  return {observations, 2};
}

std::optional<PointSelector::Candidate> PointSelector::candidate_of(const Point& point) const {
  const std::vector<double> features = space_->features(point);
  Candidate candidate{.point = &point, .cost = price_level(space_->sizing_of(point))};
  if (best_ != nullptr) {
    const double priced = candidate.cost - price_level(space_->sizing_of(best_->point));
    const auto [rest, deviation] = cost_.at(features);
    candidate.cost = priced + rest;
    const bool may_save = candidate.cost - 2 * deviation < -kLeastSaving;
    // Neither prices nor a few trials predict well what an autoscaled cluster costs.
    const bool known = models_trusted_ || !space_->sizing_of(point).autoscaled;
    const bool priced_lower = priced < -1e-9 && candidate.cost - 2 * deviation < 0;
    if (known && !may_save && !priced_lower) return std::nullopt;
  }
  double least = 1;
  for (std::size_t objective = 0; objective < objectives_.size(); ++objective) {
    const auto [excess, deviation] = objectives_[objective].at(features);
    const double chance = normal_probability(-excess / deviation);
    candidate.chance *= chance;
    if (chance < least) candidate.weakest = objective;
    least = std::min(least, chance);
  }
  if (models_trusted_ && candidate.chance < kLeastChance) return std::nullopt;
  return candidate;
}

// The cheapest candidate that is likely to pass, or else the likeliest.
std::size_t PointSelector::likeliest_best(const std::vector<Candidate>& candidates) {
  const auto rank = [](const Candidate& each) {
    return std::pair(-std::min(each.chance, 0.5), each.cost);
  };
  return std::ranges::min_element(candidates, {}, rank) - candidates.begin();
}

// A pass eliminates the dearer points, and a failure those with fewer nodes. This picks the
// candidate that eliminates most in the worse case, so along a single count it bisects, however
// wrong the models are.
std::size_t PointSelector::evenest_split(const std::vector<Candidate>& candidates,
                                         const Dominance& dominance) {
  std::vector<std::pair<int, double>> scores;
  scores.reserve(candidates.size());
  for (const Candidate& each : candidates) {
    int dearer = 0;
    int smaller = 0;
    for (const Candidate& other : candidates) {
      dearer += other.cost >= each.cost ? 1 : 0;
      smaller += dominance.no_better(*other.point, *each.point, each.weakest) ? 1 : 0;
    }
    scores.emplace_back(std::min(dearer, smaller), each.chance * dearer);
  }
  return std::ranges::max_element(scores) - scores.begin();
}

std::vector<Point> PointSelector::choose(const std::vector<const Point*>& open,
                                         const Dominance& dominance, int count) const {
  // Only a random subset of the open points is scored.
  std::vector<const Point*> pool = open;
  std::vector<Candidate> candidates;
  RandomStream random(iteration_);
  while (!pool.empty() && candidates.size() < kMostCandidates) {
    std::swap(pool[random() % pool.size()], pool.back());
    if (const auto candidate = candidate_of(*pool.back())) candidates.push_back(*candidate);
    pool.pop_back();
  }
  std::vector<Point> chosen;
  while (!candidates.empty() && std::ssize(chosen) < count) {
    const bool split = (iteration_ + chosen.size()) % 2 == 1;
    const Candidate pick =
        candidates[split ? evenest_split(candidates, dominance) : likeliest_best(candidates)];
    chosen.push_back(*pick.point);
    // The next is chosen as if this one had turned out as expected.
    std::erase_if(candidates, [&](const Candidate& other) {
      return pick.chance >= 0.5 ? other.cost >= pick.cost
                                : dominance.no_better(*other.point, *pick.point, pick.weakest);
    });
  }
  return chosen;
}

}  // namespace muster::planning
