#pragma once

#include <deque>
#include <vector>

#include "planner/search/dominance.hpp"
#include "planner/search/gaussian_process.hpp"

namespace muster::planning {

// Chooses the untried points to run next, from Gaussian-process models of the objectives and the
// cost.
class PointSelector {
 public:
  // `best` is the cheapest of `seen` that seems to pass, or null. Requires: `seen` is not empty.
  PointSelector(SearchSpace& space, const std::deque<PointEvaluation>& seen,
                const PointEvaluation* best);

  // Up to `count` of the `open` points. None if no point has a fair chance to pass and cost less.
  [[nodiscard]] std::vector<Point> choose(const std::vector<const Point*>& open,
                                          const Dominance& dominance, int count) const;

 private:
  struct Candidate {
    const Point* point;
    // The probability of meeting every objective.
    double chance = 1;
    // The objective that the point is likeliest to miss.
    std::size_t weakest = 0;
    // The predicted log cost, which serves only to rank.
    double cost = 0;
  };

  [[nodiscard]] double price_level(const PoolSizing& sizing) const;
  [[nodiscard]] GaussianProcess fit_cost(const std::deque<PointEvaluation>& seen) const;
  [[nodiscard]] GaussianProcess fit_objective(const std::deque<PointEvaluation>& seen,
                                              std::size_t objective) const;
  [[nodiscard]] std::optional<Candidate> candidate_of(const Point& point) const;
  static std::size_t likeliest_best(const std::vector<Candidate>& candidates);
  static std::size_t evenest_split(const std::vector<Candidate>& candidates,
                                   const Dominance& dominance);

  SearchSpace* space_;
  const PointEvaluation* best_;
  // Whether enough points have been run to skip others on the models' predictions alone.
  bool models_trusted_;
  std::size_t iteration_;
  std::vector<GaussianProcess> objectives_;
  GaussianProcess cost_;
};

}  // namespace muster::planning
