#pragma once

#include "formats/value.hpp"
#include "models/script.hpp"

namespace muster {

// One entry of `events`.
[[nodiscard]] ScriptedEvent as_scripted_event(const Value& value);

}  // namespace muster
