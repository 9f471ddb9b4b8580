#pragma once

#include "analysis/explain/explanation.hpp"
#include "sim/engine/world.hpp"

namespace muster {

// What kube-scheduler would decide about a pending pod if it came to it now, in its own words.
[[nodiscard]] KubeDecision kube_decision(PodId pod, const World& world);

}  // namespace muster
