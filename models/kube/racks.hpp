#pragma once

#include <vector>

#include "models/kube/node.hpp"

// A pool that has a topology is kept as one NodePool for each of its lowest domains, here called
// racks, so that selectors, spread and the autoscalers see each node's own labels.
namespace muster {

// The racks of a whole pool, or else the pool itself. Throws InputError if they are too many.
[[nodiscard]] std::vector<NodePool> split_into_racks(const NodePool& pool);

// The nodes of all the racks of the pool that `pools[index]` is, or is a rack of.
[[nodiscard]] int whole_count_of(const std::vector<NodePool>& pools, std::size_t index);

// Raises the count of that whole pool. New racks go to the end, so that indexes stay valid.
void grow_whole_pool(std::vector<NodePool>& pools, std::size_t index, int more);

}  // namespace muster
