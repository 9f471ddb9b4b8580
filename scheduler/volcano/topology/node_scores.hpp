#pragma once

#include <span>
#include <vector>

#include "scheduler/core/placement/node_scan.hpp"
#include "scheduler/volcano/topology/hypernodes.hpp"

// What the plugin network-topology-aware adds to the scores of nodes.
namespace muster::volcano {

// For a pod without a networkTopology: it prefers full HyperNodes, and those of low tiers count
// most.
void add_packing_scores(const HyperNodes& hypernodes, const TopologyWeights& weights,
                        const PodClass& cls, std::vector<RatedNode>& nodes);

// For a pod with one: it prefers the nodes that share a low tier with `near`, and among the best of
// those the HyperNodes that hold many of `peers`.
void add_nearness_scores(const HyperNodes& hypernodes, const TopologyWeights& weights,
                         const Cluster& cluster, DomainId near, std::span<const PodId> peers,
                         std::vector<RatedNode>& nodes);

// The node that the pod is on or is pipelined onto, or kNo.
[[nodiscard]] inline NodeId node_taken_by(const Pod& pod) {
  return pod.node != kNo<NodeId> ? pod.node : pod.nominated;
}

}  // namespace muster::volcano
