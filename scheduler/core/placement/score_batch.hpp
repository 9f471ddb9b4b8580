#pragma once

#include <array>
#include <optional>
#include <span>

#include "scheduler/core/placement/scores.hpp"
#include "scheduler/core/state/cluster.hpp"

// The scores of scores.hpp for many nodes at once, in vector instructions.
namespace muster {

// The weight of each score, where only CPU and memory count.
struct ScoreFormula {
  int least_allocated = 0;
  int most_allocated = 0;
  int balance = 0;
  // For a scheduler that packs nodes with a binpack score.
  int change_in_balance = 0;
  int binpack = 0;
  std::array<int, 2> binpack_parts{};
};

// Writes kNoFit where CPU, memory or pods are short. Returns whether every node has
// NodeLoad::is_ordinary; the scores of other nodes are meaningless.
bool score_ordinary_nodes(const NodeTable& table, const PodClass& cls, const ScoreFormula& formula,
                          std::span<const NodeId> nodes, std::span<Score> scores);

// Implements NodePolicy::rate. `one_by_one` must be able to rate any node, and is called only where
// the vectorised formula does not apply.
template <typename Rate>
void rate_in_batches(const Cluster& cluster, const PodClass& cls,
                     const std::optional<ScoreFormula>& formula, std::span<const NodeId> nodes,
                     std::span<Score> scores, Rate one_by_one) {
  if (!formula) {
    std::ranges::transform(nodes, scores.begin(), one_by_one);
    return;
  }
  const NodeTable& table = cluster.nodes();
  const bool all_ordinary = score_ordinary_nodes(table, cls, *formula, nodes, scores);
  const bool nominees = cluster.has_nominees();
  const bool asks_more = cls.needs.back().resource > kPods;
  if (all_ordinary && !nominees && !asks_more) return;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!table.load(nodes[i]).is_ordinary) {
      scores[i] = one_by_one(nodes[i]);
    } else if (scores[i] != kNoFit) {
      if (nominees && !cluster.nominees_of(nodes[i]).empty()) scores[i] = one_by_one(nodes[i]);
      if (asks_more && !table.has_room(nodes[i], cls)) scores[i] = kNoFit;
    }
  }
}

}  // namespace muster
