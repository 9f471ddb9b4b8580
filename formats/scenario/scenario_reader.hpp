#pragma once

#include "formats/value.hpp"
#include "models/scenario.hpp"

namespace muster {

// Whether the document is meant as a Scenario, even if it misspells its kind.
[[nodiscard]] bool is_scenario(const Value& document);
void check_scenario_version(const Value& document);

// Reads all but `include` and `overlays`.
void read_scenario(const Value& document, Scenario& scenario);
// Applies the overlays once every workload is there, and sets the background apart.
void read_overlays(const Value& document, Scenario& scenario);

}  // namespace muster
