#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner/search/evidence.hpp"

namespace muster::planning {

// A cluster, run to the end on seeds that the search has not used.
struct Appraisal {
  Measurement measurement;
  Evidence evidence;
};

struct Headroom {
  // The most by which the load was multiplied with every mean still within its bound.
  double factor = 1;
  // The next factor that was tried, and what it breaks. Nothing if none did.
  std::optional<double> breaks_at;
  std::optional<Reading> broken;
};

struct Plan {
  PlanRequest request;
  std::uint64_t seed = 1;
  CostBasis basis = CostBasis::kWindow;
  bool feasible = false;
  // The winner, or if there is none the point that came closest.
  Appraisal best;
  // The scenario as it stands, on the first of the same seeds.
  Appraisal today;
  // The share of the jobs that fail or never finish: the best's less today's, seed by seed.
  Sample more_lost;
  bool loses_more_jobs = false;
  // Names the workloads that it does not keep up with, although the objectives are met.
  std::string falls_behind;
  // See CostBasisChooser.
  std::string short_window;
  // Of the best's readings, the one that keeps the plan from being cheaper, or that no point meets.
  Reading binding;
  // Whether one node fewer is known to break it.
  bool binds = false;
  // For an infeasible plan: a bound that every point tried breaks.
  std::string unmet_bound;
  std::vector<Evidence> one_fewer;
  Headroom headroom;
  // By rising cost, the points that no other beats on both cost and the binding objective.
  std::vector<Evidence> frontier;

  double grid_points = 1;
  int points_tried = 0;
  int trials = 0;
  int trials_stopped = 0;
  // Winners of the search that then failed on fresh seeds.
  int rejected = 0;
  std::vector<std::string> warnings;

  [[nodiscard]] Criteria criteria() const { return {request.confidence, basis}; }
};

// The cheapest point whose objectives all hold at the request's confidence. Throws InputError.
[[nodiscard]] Plan make_plan(TrialRunner& runner, const PlanRequest& request, std::uint64_t seed);

}  // namespace muster::planning
