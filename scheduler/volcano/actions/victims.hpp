#pragma once

#include <span>
#include <vector>

#include "scheduler/volcano/session/session.hpp"

namespace muster::volcano {

// The reverse of queue order, of the plugins' job order, and of task order. In a hierarchy, the
// queues that are nearest to the preemptor's come first.
void sort_for_eviction(std::span<PodId> pods, PodId preemptor, Session& session);

// Which of `candidates` the tiers let `preemptor` evict, in order of eviction. The first tier that
// yields a victim decides. Within a tier the plugins' lists are intersected, and an empty list ends
// the tier. But Volcano takes an empty intersection for no list yet, so the next plugin's list then
// stands alone.
// `voters` are those of Vote::kPreemptable or, with `reclaiming`, of Vote::kReclaimable.
[[nodiscard]] std::vector<PodId> choose_victims(Session& session, const Voters& voters,
                                                bool reclaiming, PodId preemptor,
                                                std::vector<PodId> candidates);

}  // namespace muster::volcano
