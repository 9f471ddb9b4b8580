#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/autoscaling/karpenter/claims.hpp"

namespace muster {

// A node that Karpenter could remove.
struct Disruptable {
  NodeSlotId slot = 0;
  NodeId node{};
  const PoolPlan* plan = nullptr;
  Demand pods;
  // 1, and about 1 more for each pod.
  double disruption = 1;

  [[nodiscard]] std::size_t node_pool() const { return *plan->pool->karpenter_pool; }
};

// Removes nodes, after launching one in their place if it has a replacement.
struct Move {
  std::vector<Disruptable> nodes;
  std::optional<Claim> replacement;
};

// One NodePool, as consolidation sees it.
struct NodePoolState {
  // How many more of its nodes the budgets let go.
  int may_remove_empty = 0;
  int may_remove_underutilised = 0;
  // Over all of its nodes.
  double price = 0;
  double disruption = 0;
};

// Karpenter's search for a cheaper cluster: empty nodes first, then many nodes at once, then one.
class Consolidation {
 public:
  Consolidation(const CompiledScenario& compiled, const ClaimPacker& packer,
                ClusterSnapshot& snapshot, const Census& census, std::vector<NodePoolState> pools)
      : compiled_(&compiled),
        packer_(&packer),
        snapshot_(&snapshot),
        census_(&census),
        pools_(std::move(pools)) {}

  [[nodiscard]] std::optional<Move> best_move(std::vector<Disruptable> candidates);
  // The move for exactly these nodes, if the budgets allow one.
  [[nodiscard]] std::optional<Move> move_for(std::span<const Disruptable> nodes);

 private:
  // The first of them that the budgets let go together.
  [[nodiscard]] std::vector<Disruptable> within_budgets(std::span<const Disruptable> nodes) const;
  [[nodiscard]] std::optional<Move> longest_move(std::span<const Disruptable> nodes);
  [[nodiscard]] std::optional<Claim> replacement_for(std::span<const Disruptable> nodes,
                                                     const Demand& homeless) const;
  [[nodiscard]] bool is_worth_it(const Move& move) const;

  const CompiledScenario* compiled_;
  const ClaimPacker* packer_;
  ClusterSnapshot* snapshot_;
  const Census* census_;
  std::vector<NodePoolState> pools_;
};

}  // namespace muster
