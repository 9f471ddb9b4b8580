#pragma once

#include "formats/value.hpp"
#include "models/node.hpp"

namespace muster {

[[nodiscard]] NodePool read_pool(const Value& value, Notes& notes);

}  // namespace muster
