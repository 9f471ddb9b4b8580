#pragma once

#include "document/value.hpp"
#include "frameworks/paasta/tron.hpp"

namespace muster {

// Reads a Scenario's `paastaConfig`.
[[nodiscard]] PaastaSite as_paasta_site(const Value& value);

}  // namespace muster
