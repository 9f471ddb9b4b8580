#pragma once

#include <vector>

#include "scheduler/volcano/session/session.hpp"

namespace muster::volcano {

// Which of `candidates` the tiers let `claimant` evict, in the order in which they would go.
// Within a tier all plugins that have an opinion must agree; the first tier that offers any
// decides. `voters` are those of Vote::kPreemptable or, with `reclaiming`, of Vote::kReclaimable.
[[nodiscard]] std::vector<PodId> choose_victims(Session& session, const Voters& voters,
                                                bool reclaiming, PodId claimant,
                                                std::vector<PodId> candidates);

}  // namespace muster::volcano
