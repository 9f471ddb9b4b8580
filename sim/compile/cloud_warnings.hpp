#pragma once

#include "sim/compile/compiled_scenario.hpp"

namespace muster {

// What a run must say about its prices, markets and autoscaler.
void note_cloud(const CompiledScenario& compiled, Notes& notes);

}  // namespace muster
