#pragma once

#include <string>

#include "models/kube/node.hpp"

namespace muster {

// The name that a pool is listed under. For a Node object, the one that its provider's label gives.
[[nodiscard]] std::string listed_name(const NodePool& pool);

}  // namespace muster
