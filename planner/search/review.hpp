#pragma once

#include <span>

#include "planner/search/plan.hpp"
#include "planner/search/search.hpp"

// What is asked about a plan once it has been chosen.
namespace muster::planning {

[[nodiscard]] Appraisal appraise(Lab& lab, const Point& point, const TrialSeries& series,
                                 Criteria criteria);

// The unchanged scenario, on the first seeds of `best`.
[[nodiscard]] Appraisal appraise_today(Lab& lab, const Appraisal& best, Criteria criteria);

// Objectives that would keep `best` from leaving jobs stuck which one of the `others` gets done.
// The work of such jobs is on no bill, so a cluster must not be the cheapest for leaving it undone.
[[nodiscard]] std::vector<Objective> objectives_against_stuck_jobs(
    const Summary& best, std::span<const Appraisal> others);

// Fills in `more_lost` and `loses_more_jobs`.
void count_losses(Plan& plan);

[[nodiscard]] Headroom find_headroom(Lab& lab, const Plan& plan);

// Requires: `plan.binding` is set.
[[nodiscard]] std::vector<Evidence> trace_frontier(Search& search, Space& space, const Plan& plan);

}  // namespace muster::planning
