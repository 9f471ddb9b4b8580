#pragma once

#include <optional>
#include <span>
#include <vector>

#include "scheduler/cluster.hpp"
#include "scheduler/node_policy.hpp"

namespace muster {

struct RatedNode {
  NodeId node;
  Preference preference;
  Score score;
};

// Chooses among feasible nodes whose own scores are known, as NodeIndex would. For the few cases
// that no index serves.
[[nodiscard]] std::optional<NodeId> best_of(std::vector<RatedNode> nodes, PreferenceWeights weights,
                                            const Cluster& cluster);

}  // namespace muster
