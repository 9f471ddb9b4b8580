#include "scheduler/node_scan.hpp"

#include <algorithm>
#include <tuple>

namespace muster {

std::optional<NodeId> best_of(std::vector<RatedNode> nodes, PreferenceWeights weights,
                              const Cluster& cluster) {
  if (nodes.empty()) return std::nullopt;
  Preference most;
  for (const RatedNode& each : nodes) most = largest(most, each.preference);
  for (RatedNode& each : nodes) each.score += weights.score(each.preference, most);
  const Score top = std::ranges::max(nodes, {}, &RatedNode::score).score;
  std::erase_if(nodes, [&](const RatedNode& each) { return each.score != top; });
  const auto chosen = nodes.begin() + static_cast<std::ptrdiff_t>(cluster.break_tie(nodes.size()));
  std::ranges::nth_element(nodes, chosen, {}, [](const RatedNode& each) {
    return std::tuple(each.preference, each.node);
  });
  return chosen->node;
}

}  // namespace muster
