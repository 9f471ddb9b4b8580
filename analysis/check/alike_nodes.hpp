#pragma once

#include <set>
#include <vector>

#include "analysis/check/rendering.hpp"

namespace muster {

// Merges the sets of Node objects that differ only in their names, where none of `constraints`
// tells them apart. Every rule and every remedy visits each set, and a large dump has few kinds of
// node.
[[nodiscard]] std::vector<EmptyNodeSet> merge_alike_nodes(
    std::vector<EmptyNodeSet> sets, const std::set<NodeConstraints>& constraints,
    const Scenario& scenario);

}  // namespace muster
