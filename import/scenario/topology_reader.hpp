#pragma once

#include <vector>

#include "document/value.hpp"
#include "models/kube/node.hpp"

namespace muster {

// Splits a pool by its `topology` into a pool for each lowest domain, which has that domain's
// labels. A pool with no topology is returned whole.
[[nodiscard]] std::vector<NodePool> split_into_racks(NodePool pool, const Value& topology);

}  // namespace muster
