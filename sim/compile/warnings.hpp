#pragma once

#include "sim/compile/compiled_scenario.hpp"

namespace muster {

// Each warns of settings that will do nothing, and records the defaults that bear on the answer.
void note_for_schedulers(const CompiledScenario& compiled, Notes& notes);
void note_for_run(const CompiledScenario& compiled, Notes& notes);

// Whether a node's loss, an autoscaler, a taint or preemption could make some job's attempt fail.
[[nodiscard]] bool can_lose_pods(const CompiledScenario& compiled);

}  // namespace muster
