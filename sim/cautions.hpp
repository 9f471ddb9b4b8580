#pragma once

#include "sim/blueprint.hpp"

namespace muster {

// Each warns of settings that will do nothing, and records the defaults that bear on the answer.
void note_for_schedulers(const Blueprint& blueprint, Notes& notes);
void note_for_run(const Blueprint& blueprint, Notes& notes);

// Whether a node's loss, an autoscaler, a taint or preemption could make some job's attempt fail.
[[nodiscard]] bool can_lose_pods(const Blueprint& blueprint);

}  // namespace muster
