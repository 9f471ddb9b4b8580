#pragma once

#include "formats/value.hpp"
#include "models/workloads/tron.hpp"

namespace muster {

// Reads a Scenario's `paastaConfig`.
[[nodiscard]] PaastaSite as_paasta_site(const Value& value);

}  // namespace muster
