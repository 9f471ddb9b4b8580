#pragma once

#include "analysis/explain/explanation.hpp"
#include "sim/engine/world.hpp"

namespace muster {

// What kube-scheduler would decide about a pending pod now, with the message that it would give.
[[nodiscard]] KubeDecision kube_decision(PodId pod, const RunState& world);

}  // namespace muster
