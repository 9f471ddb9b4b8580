#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner/search/point_evaluation.hpp"

namespace muster::planning {

// A cluster's results on held-out seeds, which the search has not used.
struct HoldoutResult {
  Measurement measurement;
  PointEvaluation evaluation;
};

// How much the load can grow before the plan misses an objective.
struct Headroom {
  // The largest factor on the load at which every mean was still within its bound.
  double factor = 1;
  // The next factor that was tried, and the metric that it breaks. Unset if no factor broke any.
  std::optional<double> breaks_at;
  std::optional<ObjectiveMetric> broken;
};

// The answer of `muster plan`.
struct Plan {
  PlanRequest request;
  std::uint64_t seed = 1;
  CostBasis basis = CostBasis::kWindow;
  bool feasible = false;
  // The winner, or if there is none the point that came closest.
  HoldoutResult best;
  // The unchanged scenario, on the first few of the same seeds.
  HoldoutResult today;
  // The share of the jobs that fail or never finish: the best's minus today's, seed by seed.
  SampleStatistics more_lost;
  bool loses_more_jobs = false;
  // Names the workloads that the plan does not keep up with, although it meets the objectives.
  std::string falls_behind;
  // See CostBasisChooser.
  std::string short_window;
  // The best point's metric that keeps the plan from being cheaper, or that no point meets.
  ObjectiveMetric binding;
  // Whether one node fewer is known to break `binding`.
  bool binds = false;
  // For an infeasible plan: a capacity bound that every point tried breaks.
  std::string unmet_bound;
  std::vector<PointEvaluation> one_fewer;
  Headroom headroom;
  // The Pareto frontier of cost and the binding objective, by rising cost.
  std::vector<PointEvaluation> frontier;

  double grid_points = 1;
  int points_tried = 0;
  int trials = 0;
  int trials_stopped = 0;
  // Winners of the search that then failed on fresh seeds.
  int rejected = 0;
  std::vector<std::string> warnings;

  [[nodiscard]] SearchCriteria criteria() const { return {request.confidence, basis}; }
};

// The cheapest point whose objectives all hold at the request's confidence. Throws InputError.
[[nodiscard]] Plan make_plan(TrialRunner& runner, const PlanRequest& request, std::uint64_t seed);

}  // namespace muster::planning
