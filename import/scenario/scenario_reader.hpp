#pragma once

#include <span>

#include "document/files.hpp"
#include "document/value.hpp"
#include "models/scenario/scenario.hpp"

namespace muster {

[[nodiscard]] bool is_scenario(const Value& document);
void check_scenario_version(const Value& document);

// From a Scenario document, which may be an empty map, and the Kubernetes objects beside it.
// It leaves `include`, `variants`, `plan` and `growth` to the caller.
[[nodiscard]] Scenario read_scenario(const Value& document, std::span<const Value> objects,
                                     const ReadObserver& on_read = {},
                                     ReadFor purpose = ReadFor::kSimulation);

}  // namespace muster
