#pragma once

#include <optional>

#include "scheduler/kueue/topology/topology_cache.hpp"

namespace muster::kueue {

// An admitted workload's domains, with the pods of the failed node moved to others. The other pods
// stay, and nothing is preempted. Nothing if no node will do. Requires: `cache` counts `usage`.
[[nodiscard]] std::optional<DomainUsage> replace_node(TopologyCache& cache,
                                                      const DomainUsage& usage, PinId failed);

}  // namespace muster::kueue
