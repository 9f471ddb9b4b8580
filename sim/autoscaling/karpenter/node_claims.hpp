#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "sim/autoscaling/autoscaler.hpp"

namespace muster {

// A node that Karpenter means to launch, and the pods that it is for.
struct NodeClaim {
  // The offerings that would hold the pods, in launch order: spot first, then the cheapest.
  std::vector<std::size_t> options;
  std::vector<ClassId> pods;
  Amounts requested;
};

// Karpenter's bin-packing. A pod joins the NodeClaim with the fewest pods that some offering could
// still hold. Otherwise it opens a NodeClaim in the first NodePool, by weight, whose limits allow
// it.
class NodeClaimPacker {
 public:
  explicit NodeClaimPacker(const CompiledScenario& compiled);

  // Pods that no offering would take are left out.
  [[nodiscard]] std::vector<NodeClaim> pack(const Demand& demand, ClusterSnapshot& snapshot,
                                            const NodeCounts& node_counts) const;
  // Packs the `moved` pods together with the `waiting` ones, which may be left out if no offering
  // would take them. Gives no NodeClaim or one, with only the offerings priced under `below`.
  // Nothing if that is not enough.
  [[nodiscard]] std::optional<std::vector<NodeClaim>> pack_in_one(const Demand& moved,
                                                                  const Demand& waiting,
                                                                  ClusterSnapshot& snapshot,
                                                                  const NodeCounts& node_counts,
                                                                  double below) const;
  // Whether the limits of an offering's NodePool allow one more node of that offering.
  [[nodiscard]] bool is_within_limits(std::size_t pool, const NodeCounts& node_counts) const;

 private:
  // How much more a NodePool's limits allow.
  struct RemainingLimits {
    Amounts resources;
    int nodes = 0;

    [[nodiscard]] bool allows(const Amounts& capacity) const {
      return nodes > 0 && (capacity <= resources).all();
    }
  };

  struct NodePoolOfferings {
    std::vector<std::size_t> offerings;
    RemainingLimits limits;
    // Karpenter does not count a batch's own NodeClaims against `limits.nodes`, and so overshoots
    // it. The `max` of a scenario's pool is kept.
    bool keeps_node_limit = false;
  };

  [[nodiscard]] std::vector<RemainingLimits> remaining_limits(const NodeCounts& node_counts) const;
  // Opens a NodeClaim for one pod. Deducts its largest option from the remaining limits, because
  // Karpenter cannot know which option will launch.
  [[nodiscard]] std::optional<NodeClaim> open(ClassId cls, ClusterSnapshot& snapshot,
                                              const NodeCounts& node_counts,
                                              std::vector<RemainingLimits>& remaining) const;
  [[nodiscard]] bool join(NodeClaim& claim, ClassId cls, ClusterSnapshot& snapshot) const;

  const CompiledScenario* compiled_;
  // Sorted by weight and then by name, both descending.
  std::vector<NodePoolOfferings> node_pools_;
};

}  // namespace muster
