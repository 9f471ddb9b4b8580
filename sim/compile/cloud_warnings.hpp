#pragma once

#include "sim/compile/compiled_scenario.hpp"

namespace muster {

// Adds the warnings and assumptions about a scenario's prices, markets and autoscaler.
void note_cloud(const CompiledScenario& compiled, Notes& notes);

}  // namespace muster
