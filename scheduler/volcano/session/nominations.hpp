#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "scheduler/core/state/cluster.hpp"

// A pod's nominatedNodeName: the node on which preempt or reclaim evicted for it, or would have had
// the statement not been discarded. Volcano never clears it, and holds no room for it. So it is
// kept in Group::details, and Pod::nominated means only that a pod is pipelined.
namespace muster::volcano {

struct Nomination {
  NodeId node = kNo<NodeId>;
  std::uint64_t node_sequence = 0;

  // kNo if the node has gone.
  [[nodiscard]] NodeId existing_node(const Cluster& cluster) const {
    const bool exists = node != kNo<NodeId> && cluster.nodes().sequence_of(node) == node_sequence;
    return exists ? node : kNo<NodeId>;
  }
  auto operator<=>(const Nomination&) const = default;
};

[[nodiscard]] std::optional<Nomination> nomination_of(const Cluster& cluster, PodId pod);
// Whether one of the group's pending pods has a nomination.
[[nodiscard]] bool has_nominations(const Cluster& cluster, GroupId group);

// The node of each pod, or kNo for one that has gone. A group changes only if a nomination does.
void write_nominations(Cluster& cluster, const std::map<PodId, NodeId>& nodes);

}  // namespace muster::volcano
