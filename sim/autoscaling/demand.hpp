#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <vector>

#include "sim/autoscaling/cluster_snapshot.hpp"

namespace muster {

// Pods that want a node, counted by class.
using Demand = std::map<ClassId, int>;

// Which of the pending pods an autoscaler heeds.
struct PendingPodFilter {
  // Later pods have yet to meet a scheduler.
  std::uint64_t last_sequence = std::numeric_limits<std::uint64_t>::max();
  std::int32_t least_priority = std::numeric_limits<std::int32_t>::min();
};

// The pods that are marked Unschedulable. Some schedulers do not so mark the members of a gang that
// would fit if the rest did. Pods with a nominated node are put there instead. Requires: the sketch
// has only the ready nodes.
[[nodiscard]] Demand unschedulable_pods(ClusterSnapshot& snapshot,
                                        PendingPodFilter pending_pod_filter);

// The largest first, by CPU and then memory.
[[nodiscard]] std::vector<std::pair<ClassId, int>> by_size(const Demand& demand,
                                                           const Catalog& catalog);

// Places what fits in the sketch, and returns the rest.
[[nodiscard]] Demand without_room(const Demand& demand, ClusterSnapshot& snapshot);

}  // namespace muster
