#include "scheduler/volcano/topology/node_scores.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace muster::volcano {
namespace {

Score scaled(double score, const TopologyWeights& weights) {
  return rounded_score(score * kMaxScore * weights.weight);
}

double nearness(const HyperNodes& hypernodes, DomainId leaf, DomainId near) {
  if (leaf == kNo<DomainId>) return 0;
  if (leaf == near) return 1;
  const int top = hypernodes.top_tier();
  return static_cast<double>(top - hypernodes.tier_of(hypernodes.common_to(leaf, near))) /
         (top - hypernodes.lowest_tier());
}

}  // namespace

void add_packing_scores(const HyperNodes& hypernodes, const TopologyWeights& weights,
                        const PodClass& cls, std::vector<RatedNode>& nodes) {
  std::vector<double> tier_weights;
  double total = 0;
  for (int tier = hypernodes.lowest_tier(); tier <= hypernodes.top_tier(); ++tier)
    total += tier_weights.emplace_back(std::pow(weights.fading, tier - 1));
  if (total <= 0 || !std::isfinite(total)) return;
  // A tier in which no HyperNode holds the node counts as full.
  const DomainTree& tree = hypernodes.tree();
  IdVector<DomainId, double> sums;
  for (const DomainId id : tree.ids()) {
    const auto tier = static_cast<std::size_t>(hypernodes.tier_of(id) - hypernodes.lowest_tier());
    const double above = id == DomainTree::kRoot ? total : sums[tree[id].parent];
    sums.add(above - tier_weights[tier] * (1 - hypernodes.packing(id, cls.request)));
  }
  for (RatedNode& each : nodes)
    each.score += scaled(sums[tree.lowest_of(each.node)] / total, weights);
}

void add_nearness_scores(const HyperNodes& hypernodes, const TopologyWeights& weights,
                         const Cluster& cluster, DomainId near, std::span<const PodId> peers,
                         std::vector<RatedNode>& nodes) {
  if (nodes.empty()) return;
  std::map<DomainId, int> peers_in;
  for (const PodId pod : peers) {
    const NodeId node = node_taken_by(cluster[pod]);
    if (node != kNo<NodeId>) ++peers_in[hypernodes.leaf_of(node)];
  }
  peers_in.erase(kNo<DomainId>);
  std::vector<double> scores;
  scores.reserve(nodes.size());
  for (const RatedNode& each : nodes)
    scores.push_back(nearness(hypernodes, hypernodes.leaf_of(each.node), near));
  const double best = std::ranges::max(scores);
  const bool is_tied = std::ranges::count(scores, best) > 1;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const auto found = peers_in.find(hypernodes.leaf_of(nodes[i].node));
    if (is_tied && scores[i] == best && found != peers_in.end())
      scores[i] += found->second / static_cast<double>(peers.size());
    nodes[i].score += scaled(scores[i], weights);
  }
}

}  // namespace muster::volcano
