#pragma once

#include "planner/search/plan.hpp"
#include "planner/search/search.hpp"

// The analyses of a plan once it has been chosen.
namespace muster::planning {

[[nodiscard]] HoldoutResult evaluate_holdout(TrialRunner& runner, const Point& point,
                                             const TrialSeries& series, SearchCriteria criteria);

// The unchanged scenario, on the first seeds of `best`.
[[nodiscard]] HoldoutResult evaluate_today(TrialRunner& runner, const HoldoutResult& best,
                                           SearchCriteria criteria);

// Compares, seed by seed, the share of jobs that fail or never finish under the plan and today.
// Sets `loses_more_jobs` if the mean rise exceeds its 95% margin.
void count_losses(Plan& plan);

// Names the workloads that have a large share of their work deferred past the horizon. Empty if
// there are none.
[[nodiscard]] std::string workloads_falling_behind(const Summary& summary);

[[nodiscard]] Headroom find_headroom(TrialRunner& runner, const Plan& plan);

// Requires: `plan.binding` is set.
[[nodiscard]] std::vector<PointEvaluation> trace_frontier(Search& search, SearchSpace& space,
                                                          const Plan& plan);

}  // namespace muster::planning
