#pragma once

#include <vector>

#include "scheduler/volcano/session/session.hpp"

namespace muster::volcano {

// Which of `candidates` the tiers let `preemptor` evict, in order of eviction. Within a tier all
// plugins that have an opinion must agree, and the first tier that yields a victim decides.
// `voters` are those of Vote::kPreemptable or, with `reclaiming`, of Vote::kReclaimable.
[[nodiscard]] std::vector<PodId> choose_victims(Session& session, const Voters& voters,
                                                bool reclaiming, PodId preemptor,
                                                std::vector<PodId> candidates);

}  // namespace muster::volcano
