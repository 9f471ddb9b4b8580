#pragma once

#include "document/value.hpp"
#include "models/scenario/script.hpp"

namespace muster {

// One entry of `events`.
[[nodiscard]] ScriptedEvent as_scripted_event(const Value& value);

}  // namespace muster
