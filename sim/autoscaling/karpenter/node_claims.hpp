#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sim/autoscaling/demand.hpp"
#include "sim/autoscaling/karpenter/offerings.hpp"
#include "sim/autoscaling/node_counts.hpp"

namespace muster {

// A node that Karpenter means to launch, and the pods that it is for.
struct NodeClaim {
  // Those of its NodePool, and which of them would hold the pods.
  const Offerings* offerings = nullptr;
  OfferingSet options;
  std::vector<ClassId> pods;
  Amounts requested;
  // See TopologyNode::id.
  std::size_t id = 0;

  // The cheapest spot option, or else the cheapest on demand.
  [[nodiscard]] const PoolPlan& first_option() const { return (*offerings)[options.find_first()]; }
};

// Karpenter's bin-packing. A pod joins the NodeClaim with the fewest pods that some offering could
// still hold. Otherwise it opens a NodeClaim in the first NodePool, by weight, whose limits allow
// it. A pod's spread or affinity ties its NodeClaim to one domain, such as a zone.
//
// The snapshot is left with the pods that were packed. Such a pod may also go to one of its nodes,
// once those before it have evened out a spread.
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
  // Empty if a node for one more such pod may be launched. Nothing if no offering would hold it.
  [[nodiscard]] std::optional<Refusal> obstacle_to(ClassId id, const NodeCounts& node_counts) const;

 private:
  class Batch;

  // How much a NodePool's limits allow.
  struct Limits {
    // Only the resources that have a limit.
    std::map<ResourceId, std::int64_t> resources;
    int nodes = 0;
  };

  struct LimitedOfferings {
    Offerings offerings;
    Limits limits;
    // Karpenter does not count a batch's own NodeClaims against `limits.nodes`, and so overshoots
    // it. The `max` of a scenario's pool is kept.
    bool keeps_node_limit = false;
  };

  // Where one of CompiledScenario::pools is: in which of `node_pools_`, and at which position.
  struct Place {
    std::size_t node_pool = 0;
    std::size_t position = 0;
  };

  // Parallel to `node_pools_`.
  [[nodiscard]] std::vector<Limits> remaining_limits(const NodeCounts& node_counts) const;

  const CompiledScenario* compiled_;
  // Sorted by weight and then by name, both descending.
  std::vector<LimitedOfferings> node_pools_;
  std::vector<std::optional<Place>> places_;
};

}  // namespace muster
