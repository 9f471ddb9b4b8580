#pragma once

#include "formats/value.hpp"
#include "models/scenario.hpp"

namespace muster {

// Whether the document is meant as a Scenario, even if it misspells its kind.
[[nodiscard]] bool is_scenario(const Value& document);
void check_scenario_version(const Value& document);

// Reads all but `include`, and applies the overlays.
void read_scenario(const Value& document, Scenario& scenario);

}  // namespace muster
