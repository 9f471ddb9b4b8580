#pragma once

#include "sim/blueprint.hpp"

namespace muster {

// What a run must say about its prices, markets and autoscaler.
void note_cloud(const Blueprint& blueprint, Notes& notes);

}  // namespace muster
