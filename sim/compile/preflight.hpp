#pragma once

#include "models/scenario/scenario.hpp"

namespace muster {

// Each throws InputError for a scenario that lacks what is needed, or is past a limit.
void check_cluster(const Scenario& scenario);
void check_runnable(const Scenario& scenario);

// Leaves out, with a warning, the job objects that nothing gives a run time. Dumps and Helm charts
// hold many that nobody asks about.
[[nodiscard]] Scenario without_idle_objects(Scenario scenario);

}  // namespace muster
