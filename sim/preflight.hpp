#pragma once

#include "sim/blueprint.hpp"

namespace muster {

// Throws InputError for a scenario that lacks what a simulation needs, or is past a limit.
void check_before_planning(const Scenario& scenario);

// Warns of settings that will do nothing, and records the defaults that will bear on the answer.
void check_after_planning(const Blueprint& blueprint, Notes& notes);

}  // namespace muster
