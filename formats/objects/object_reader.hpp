#pragma once

#include <span>

#include "formats/value.hpp"
#include "models/scenario.hpp"

namespace muster {

// Adds the Kubernetes objects among the inputs to `scenario`. Of two with one name the later
// counts, as with `kubectl apply`. Kinds that do not bear on scheduling are only counted.
void read_objects(std::span<const Value> objects, Scenario& scenario);

}  // namespace muster
