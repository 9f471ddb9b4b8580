#pragma once

#include <optional>

#include "formats/value.hpp"
#include "models/draft.hpp"

namespace muster::init {

// A copy of an object that sets up a scheduler, an autoscaler or admission, with no address or
// credential. Nothing for any other object.
[[nodiscard]] std::optional<Draft> excerpt_of_setting(const Value& object);

// Its name and its spec. Requires: a kind whose spec holds nothing private.
[[nodiscard]] Draft excerpt_of_spec(const Value& object);

}  // namespace muster::init
