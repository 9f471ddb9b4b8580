#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <vector>

#include "sim/autoscaling/cluster_snapshot.hpp"

namespace muster {

// Pods that need a node, counted by class.
using Demand = std::map<ClassId, int>;

// Which of the pending pods an autoscaler considers.
struct PendingPodFilter {
  // No scheduler has seen the pods with a later sequence number yet.
  std::uint64_t last_sequence = std::numeric_limits<std::uint64_t>::max();
  std::int32_t least_priority = std::numeric_limits<std::int32_t>::min();
};

// Returns the pods that are marked Unschedulable. Some schedulers do not mark the members of a gang
// that would fit if the other members did. Pods with a nominated node are placed on that node in
// `snapshot` instead. Requires: `snapshot` has only the ready nodes.
[[nodiscard]] Demand unschedulable_pods(ClusterSnapshot& snapshot,
                                        PendingPodFilter pending_pod_filter);

// Sorts the classes with the largest first, by CPU and then memory.
[[nodiscard]] std::vector<std::pair<ClassId, int>> by_size(const Demand& demand,
                                                           const Catalog& catalog);

// Places the pods that fit in `snapshot`, and returns the rest.
[[nodiscard]] Demand without_room(const Demand& demand, ClusterSnapshot& snapshot);

}  // namespace muster
