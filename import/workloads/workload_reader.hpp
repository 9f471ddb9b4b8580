#pragma once

#include <set>
#include <span>
#include <vector>

#include "document/files.hpp"
#include "document/value.hpp"
#include "models/scenario/scenario.hpp"

namespace muster {

// Reads a Scenario's `workloads` and the settings of their platforms. `epoch` is the date of time
// 0. Returns those of `objects` that they have used.
std::set<const Value*> read_workloads(const Value& document, std::span<const Value> objects,
                                      Millis epoch, const ReadObserver& on_read,
                                      Scenario& scenario);

}  // namespace muster
