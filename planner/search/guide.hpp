#pragma once

#include <deque>
#include <vector>

#include "planner/search/dominance.hpp"
#include "planner/search/surface.hpp"

namespace muster::planning {

// Says which untried points are worth a trial, from response surfaces of the objectives and the
// cost.
class Guide {
 public:
  // `best` is the cheapest of `seen` that seems to pass, or null. Requires: `seen` is not empty.
  Guide(Space& space, const std::deque<Evidence>& seen, const Evidence* best);

  // Up to `count` of the `open` points. None if no point has a fair chance to pass and cost less.
  [[nodiscard]] std::vector<Point> choose(const std::vector<const Point*>& open,
                                          const Dominance& dominance, int count) const;

 private:
  struct Candidate {
    const Point* point;
    // Of meeting every objective.
    double chance = 1;
    // The objective that it is likeliest to miss.
    std::size_t weakest = 0;
    // A logarithm, which serves only to rank.
    double cost = 0;
  };

  [[nodiscard]] double price_level(const Sizing& sizing) const;
  [[nodiscard]] Surface fit_cost(const std::deque<Evidence>& seen) const;
  [[nodiscard]] Surface fit_objective(const std::deque<Evidence>& seen,
                                      std::size_t objective) const;
  [[nodiscard]] std::optional<Candidate> candidate_of(const Point& point) const;
  static std::size_t likeliest_best(const std::vector<Candidate>& candidates);
  static std::size_t evenest_split(const std::vector<Candidate>& candidates,
                                   const Dominance& dominance);

  Space* space_;
  const Evidence* best_;
  // Whether enough has been seen to pass over points on the word of the surfaces alone.
  bool trusted_;
  std::size_t cycle_;
  std::vector<Surface> objectives_;
  Surface cost_;
};

}  // namespace muster::planning
