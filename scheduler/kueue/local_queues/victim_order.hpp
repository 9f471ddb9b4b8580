#pragma once

#include <vector>

#include "scheduler/kueue/admission/quota_cache.hpp"

namespace muster::kueue {

// Reorders candidates for preemption from one ClusterQueue, which are in their usual order, so that
// the LocalQueue with the highest share loses its workloads first.
void order_by_share(std::vector<const AdmittedWorkload*>& candidates, const UsageLedger& ledger);

}  // namespace muster::kueue
