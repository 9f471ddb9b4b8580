#include "planner/search/guide.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"

namespace muster::planning {
namespace {

constexpr std::size_t kMostObservations = 100;
constexpr std::size_t kMostCandidates = 200;
constexpr std::size_t kPointsBeforeTrust = 40;
constexpr double kLeastChance = 0.005;
// Where only the surface suggests a saving, it must be this large.
constexpr double kLeastSaving = 0.004;

// The latest are nearest to where the search is.
void keep_latest(std::vector<Surface::Observation>& observations) {
  const std::size_t surplus =
      observations.size() - std::min(observations.size(), kMostObservations);
  observations.erase(observations.begin(),
                     observations.begin() + static_cast<std::ptrdiff_t>(surplus));
}

}  // namespace

Guide::Guide(Space& space, const std::deque<Evidence>& seen, const Evidence* best)
    : space_(&space),
      best_(best),
      trusted_(seen.size() >= kPointsBeforeTrust),
      cycle_(seen.size()),
      cost_(fit_cost(seen)) {
  for (std::size_t objective = 0; objective < seen.front().feasibilities.size(); ++objective) {
    objectives_.push_back(fit_objective(seen, objective));
  }
}

// The part of the logarithm of the cost that prices explain. The surface takes the rest, which for
// fixed pools is only the deferred work, or the length of the run.
double Guide::price_level(const Sizing& sizing) const {
  return sizing.elastic && best_ != nullptr ? 0 : std::log(sizing.rate + 1e-6);
}

Surface Guide::fit_cost(const std::deque<Evidence>& seen) const {
  std::vector<Surface::Observation> observations;
  if (best_ == nullptr) return {observations, 0};
  const Sizing of_best = space_->size_up(best_->point);
  for (const Evidence& each : seen) {
    // An overloaded cluster runs on for long, which says nothing of those that could be chosen.
    if (each.excess() > 1) continue;
    const double ratio = std::log(std::clamp(each.cost_ratio(*best_), 1e-3, 1e3));
    const double explained = price_level(space_->size_up(each.point)) - price_level(of_best);
    observations.push_back({space_->features(each.point), ratio - explained, each.runs});
  }
  keep_latest(observations);
  return {observations, of_best.elastic ? 0.3 : 0.03};
}

Surface Guide::fit_objective(const std::deque<Evidence>& seen, std::size_t objective) const {
  std::vector<Surface::Observation> observations;
  for (const Evidence& each : seen) {
    if (each.stopped_by && each.stopped_by->index != objective) continue;
    observations.push_back({space_->features(each.point), each.excess(objective), each.runs});
  }
  keep_latest(observations);
  return {observations, 2};
}

std::optional<Guide::Candidate> Guide::candidate_of(const Point& point) const {
  const std::vector<double> features = space_->features(point);
  Candidate candidate{.point = &point, .cost = price_level(space_->size_up(point))};
  if (best_ != nullptr) {
    const double priced = candidate.cost - price_level(space_->size_up(best_->point));
    const auto [rest, doubt] = cost_.at(features);
    candidate.cost = priced + rest;
    const bool may_save = candidate.cost - 2 * doubt < -kLeastSaving;
    // Prices say little of what an autoscaled cluster costs, and a few trials no more.
    const bool known = trusted_ || !space_->size_up(point).elastic;
    const bool priced_lower = priced < -1e-9 && candidate.cost - 2 * doubt < 0;
    if (known && !may_save && !priced_lower) return std::nullopt;
  }
  double least = 1;
  for (std::size_t objective = 0; objective < objectives_.size(); ++objective) {
    const auto [excess, doubt] = objectives_[objective].at(features);
    const double chance = normal_probability(-excess / doubt);
    candidate.chance *= chance;
    if (chance < least) candidate.weakest = objective;
    least = std::min(least, chance);
  }
  if (trusted_ && candidate.chance < kLeastChance) return std::nullopt;
  return candidate;
}

// The cheapest that is likely to pass, or else the likeliest.
std::size_t Guide::likeliest_best(const std::vector<Candidate>& candidates) {
  const auto rank = [](const Candidate& each) {
    return std::pair(-std::min(each.chance, 0.5), each.cost);
  };
  return std::ranges::min_element(candidates, {}, rank) - candidates.begin();
}

// If a point passes, the dearer ones go; if it fails, those with fewer nodes. This one does most in
// the worse case, so along a single count it bisects, however wrong the surfaces are.
std::size_t Guide::evenest_split(const std::vector<Candidate>& candidates,
                                 const Dominance& dominance) {
  std::vector<std::pair<int, double>> merits;
  merits.reserve(candidates.size());
  for (const Candidate& each : candidates) {
    int dearer = 0;
    int smaller = 0;
    for (const Candidate& other : candidates) {
      dearer += other.cost >= each.cost ? 1 : 0;
      smaller += dominance.no_better(*other.point, *each.point, each.weakest) ? 1 : 0;
    }
    merits.emplace_back(std::min(dearer, smaller), each.chance * dearer);
  }
  return std::ranges::max_element(merits) - merits.begin();
}

std::vector<Point> Guide::choose(const std::vector<const Point*>& open, const Dominance& dominance,
                                 int count) const {
  // A random few stand for many.
  std::vector<const Point*> pool = open;
  std::vector<Candidate> candidates;
  RandomStream random(cycle_);
  while (!pool.empty() && candidates.size() < kMostCandidates) {
    std::swap(pool[random() % pool.size()], pool.back());
    if (const auto candidate = candidate_of(*pool.back())) candidates.push_back(*candidate);
    pool.pop_back();
  }
  std::vector<Point> chosen;
  while (!candidates.empty() && std::ssize(chosen) < count) {
    const bool split = (cycle_ + chosen.size()) % 2 == 1;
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
