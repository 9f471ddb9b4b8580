#pragma once

#include "models/scenario/scenario.hpp"

namespace muster {

// Follows the names by which the gang schedulers' objects refer to each other, and jobs to them.
// Call once overlays have had their say. Throws InputError for cohorts that form a cycle.
void link_gangs(Scenario& scenario);

}  // namespace muster
