#pragma once

#include <optional>
#include <vector>

#include "scheduler/core/placement/node_policy.hpp"
#include "scheduler/core/state/cluster.hpp"

// Choosing among a list of feasible nodes, for the cases that no index serves.
namespace muster {

// A feasible node with its scores.
struct RatedNode {
  NodeId node;
  Preference preference;
  // The NodePolicy's score, until add_preferences makes it the total.
  Score score;
  // The PodTopologySpread and InterPodAffinity scores, from 0 to 100.
  int spread = 0;
  int pod_affinity = 0;
};

// Adds the weighted scores that are normalised over `nodes`. Returns the largest of each
// preference.
Preference add_preferences(std::vector<RatedNode>& nodes, const PreferenceWeights& weights);

// Chooses as NodeIndex would.
[[nodiscard]] std::optional<NodeId> best_of(std::vector<RatedNode> nodes,
                                            const PreferenceWeights& weights,
                                            const Cluster& cluster);

}  // namespace muster
