#pragma once

#include <optional>

#include "sim/autoscaling/autoscaler.hpp"

namespace muster {

// What growing one pool would do for the pods that fit nowhere.
struct Expansion {
  std::size_t pool = 0;
  int nodes = 0;
  int pods = 0;
  Amounts requested;
};

// Cluster Autoscaler's choice of the one pool to grow in a scan: it packs the pods into new nodes
// of each, and lets the expanders pick. Nothing if no pool would help.
[[nodiscard]] std::optional<Expansion> best_expansion(const Demand& demand,
                                                      ClusterSnapshot& snapshot,
                                                      const Census& census,
                                                      const CompiledScenario& compiled,
                                                      RandomStream ties);

}  // namespace muster
