#pragma once

#include <vector>

#include "document/value.hpp"

namespace muster::argo {

// See FrameworkFormats::snapshot_of.
[[nodiscard]] std::vector<Value> snapshot_of(const Value& object);

}  // namespace muster::argo
