#pragma once

#include <span>
#include <string>
#include <vector>

#include "planner/search/plan.hpp"

namespace muster::planning {

// Objectives that would keep `best` from losing jobs which one of the `others` gets done. Work that
// is never done is on no bill, so a cluster must not be the cheapest for leaving it undone.
[[nodiscard]] std::vector<Objective> objectives_against_lost_jobs(
    const Summary& best, std::span<const Appraisal> others);

// Tells the user that one of those was added, and why.
[[nodiscard]] std::string why_added(const Objective& objective);

}  // namespace muster::planning
