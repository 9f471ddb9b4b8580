#pragma once

#include <vector>

#include "analysis/explain/context.hpp"

namespace muster {

// The last gate: whether one pod of each role fits on any node. Adds the nodes to `groups`, by
// role, pool and everything that rules them out.
[[nodiscard]] Gate node_gate(const ExplainContext& context, std::vector<NodesWithAnswer>& groups);

// The most of `resource` that is free on any node which the class may use, or -1 if there is none.
[[nodiscard]] std::int64_t most_free(const PodClass& cls, ResourceId resource,
                                     const NodeTable& nodes);

}  // namespace muster
