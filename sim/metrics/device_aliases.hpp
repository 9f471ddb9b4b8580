#pragma once

#include <map>
#include <string>

#include "models/scenario/scenario.hpp"
#include "sim/metrics/outcome.hpp"

// A class's devices can have further names: an extended resource, and an admitter's resource.
namespace muster {

// By each such name, the resource that counts those devices in full. That is empty for a name of
// several classes.
[[nodiscard]] std::map<std::string, std::string> device_aliases_in(const Scenario& scenario);

// Gives the metrics under each such name the figures of all those devices, or else no figure.
void report_device_aliases(Metrics& metrics, const Scenario& scenario);

}  // namespace muster
