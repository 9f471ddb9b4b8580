#pragma once

#include "document/value.hpp"
#include "models/kube/node.hpp"

namespace muster {

// Reads a pool's `topology`. Requires: the pool has its size and its labels.
void read_topology(const Value& topology, NodePool& pool);

}  // namespace muster
