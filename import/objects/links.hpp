#pragma once

#include "models/scenario/scenario.hpp"

namespace muster {

// Gives a workload that has no `queue` the one that a scheduler's annotation on its pods names.
void take_queue_from_pods(Workload& workload);

// Follows the names by which the schedulers' objects refer to each other, and jobs to them.
// Overlays can change those names, so this comes after them. Throws InputError.
void link_to_schedulers(Scenario& scenario);

}  // namespace muster
