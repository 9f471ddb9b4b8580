#pragma once

#include "models/scenario.hpp"

namespace muster {

// Each throws InputError for a scenario that lacks what is needed, or is past a limit.
void check_cluster(const Scenario& scenario);
void check_runnable(const Scenario& scenario);

}  // namespace muster
