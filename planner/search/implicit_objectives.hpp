#pragma once

#include <span>
#include <string>
#include <vector>

#include "planner/search/plan.hpp"

namespace muster::planning {

// Objectives that would keep `best` from losing jobs which one of the `others` finishes. Work that
// is never done costs nothing, so without them a cluster could be the cheapest by leaving work
// undone.
[[nodiscard]] std::vector<Objective> objectives_against_lost_jobs(
    const Summary& best, std::span<const HoldoutResult> others);
// The same for the replicas that services lack.
[[nodiscard]] std::vector<Objective> objectives_for_services(const Summary& best,
                                                             std::span<const HoldoutResult> others);

// The warning that tells the user that such an objective was added, and why.
[[nodiscard]] std::string why_added(const Objective& objective);

}  // namespace muster::planning
