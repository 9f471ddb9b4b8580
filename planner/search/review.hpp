#pragma once

#include "planner/search/plan.hpp"
#include "planner/search/search.hpp"

// What is asked about a plan once it has been chosen.
namespace muster::planning {

[[nodiscard]] Appraisal appraise(TrialRunner& runner, const Point& point, const TrialSeries& series,
                                 Criteria criteria);

// The unchanged scenario, on the first seeds of `best`.
[[nodiscard]] Appraisal appraise_today(TrialRunner& runner, const Appraisal& best,
                                       Criteria criteria);

// Fills in `more_lost` and `loses_more_jobs`.
void count_losses(Plan& plan);

// Names those with a large share of their work put off past the horizon. Empty if there are none.
[[nodiscard]] std::string workloads_falling_behind(const Summary& summary);

[[nodiscard]] Headroom find_headroom(TrialRunner& runner, const Plan& plan);

// Requires: `plan.binding` is set.
[[nodiscard]] std::vector<Evidence> trace_frontier(Search& search, Space& space, const Plan& plan);

}  // namespace muster::planning
