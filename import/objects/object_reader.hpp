#pragma once

#include <set>
#include <span>

#include "document/files.hpp"
#include "document/value.hpp"
#include "models/scenario/scenario.hpp"

namespace muster {

// Adds the Kubernetes objects among the inputs to `scenario`. Of two with one name the later
// counts, as with `kubectl apply`. Kinds that do not bear on scheduling are only counted.
// Those in `used` have been read by the workloads. `epoch` is the date of time 0.
void read_objects(std::span<const Value> objects, const std::set<const Value*>& used, Millis epoch,
                  const ReadObserver& on_read, Scenario& scenario);

}  // namespace muster
