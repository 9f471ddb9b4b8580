#pragma once

#include "scheduler/kueue/admission/assignment.hpp"

namespace muster::kueue {

// The last step of the flavor assigner, for a workload whose flavors have quota enough, or would
// have after preemption in the `contested` resources. It finds domains and any victims. The flavors
// stay as they are, even if another has room. Returns false if the workload needs no domains.
bool fit_to_topology(Assignment& assignment, QuotaCache& cache, PendingWorkload incoming,
                     const GroupSpec& spec, FlavorResources contested);

}  // namespace muster::kueue
