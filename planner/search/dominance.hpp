#pragma once

#include <vector>

#include "planner/search/evidence.hpp"
#include "planner/search/space.hpp"

namespace muster::planning {

// Which points need no trial, because one with more nodes has missed an objective.
//
// More nodes are taken not to lengthen waits. More nodes that are not spot are taken not to make
// jobs queue longer, or be slower, later or likelier to fail. Nothing is assumed of other metrics
// or other settings.
class Dominance {
 public:
  Dominance(const Space& space, const std::vector<Objective>& objectives);

  // Whether `point` can do no better on the objective than `other`.
  [[nodiscard]] bool no_better(const Point& point, const Point& other, std::size_t objective) const;
  // Whether `witness` stands no higher than `standing` on an objective where `point` is no better.
  [[nodiscard]] bool rules_out(const Evidence& witness, const Point& point,
                               Feasibility feasibility = Feasibility::kLeansToFail) const;

  // Gives up each assumption that the two contradict. True if there was one.
  bool learn(const Evidence& smaller, const Evidence& larger);

 private:
  // By objective and then by axis.
  std::vector<std::vector<bool>> more_helps_;
};

}  // namespace muster::planning
