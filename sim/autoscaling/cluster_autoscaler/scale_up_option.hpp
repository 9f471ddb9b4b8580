#pragma once

#include <optional>

#include "sim/autoscaling/autoscaler.hpp"

namespace muster {

// What scaling up one node group would do for the unschedulable pods.
struct ScaleUpOption {
  std::size_t pool = 0;
  int nodes = 0;
  int pods = 0;
  Amounts requested;
};

// Chooses the one node group to scale up in a scan: bin-packs the pods into new nodes of each
// group, and lets the expanders pick. Nothing if no group would help.
[[nodiscard]] std::optional<ScaleUpOption> best_scale_up_option(const Demand& demand,
                                                                ClusterSnapshot& snapshot,
                                                                const NodeCounts& node_counts,
                                                                const CompiledScenario& compiled,
                                                                RandomStream ties);

}  // namespace muster
