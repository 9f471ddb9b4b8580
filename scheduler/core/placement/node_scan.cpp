#include "scheduler/core/placement/node_scan.hpp"

#include <algorithm>
#include <tuple>

namespace muster {

Preference add_preferences(std::vector<RatedNode>& nodes, const PreferenceWeights& weights) {
  Preference most;
  for (const RatedNode& each : nodes) most = largest(most, each.preference);
  for (RatedNode& each : nodes) {
    each.score += preference_score(weights, each.preference, most) + weights.spread * each.spread +
                  weights.pod_affinity * each.pod_affinity;
  }
  return most;
}

std::optional<NodeId> best_of(std::vector<RatedNode> nodes, const PreferenceWeights& weights,
                              const Cluster& cluster) {
  if (nodes.empty()) return std::nullopt;
  add_preferences(nodes, weights);
  const Score top = std::ranges::max(nodes, {}, &RatedNode::score).score;
  std::erase_if(nodes, [&](const RatedNode& each) { return each.score != top; });
  const auto chosen = nodes.begin() + static_cast<std::ptrdiff_t>(cluster.break_tie(nodes.size()));
  std::ranges::nth_element(nodes, chosen, {}, [](const RatedNode& each) {
    return std::tuple(each.preference, each.node);
  });
  return chosen->node;
}

}  // namespace muster
