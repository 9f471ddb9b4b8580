#pragma once

#include <span>
#include <string>

#include "import/init/nodes/pools.hpp"
#include "import/objects/kinds.hpp"
#include "models/scenario/scenario.hpp"

namespace muster::init {

// These show how long Karpenter's nodes take to come. No other command reads them.
inline constexpr KindReader kNodeClaims = {"karpenter.sh", "NodeClaim"};

// What `init` has found out about the nodes.
struct InferredCluster {
  const ClusterDump* dump;
  // There is at least one, which may be made up.
  std::span<const InferredPool> pools;
  // The dump's objects, as they were read. Its pools are those that Karpenter may launch.
  const Scenario* known;
  // Cluster Autoscaler's node groups that have no node in the dump.
  std::span<const std::string> empty_node_groups;
  // Whether the jobs are replayed, and not modelled.
  bool is_replay = false;
};

// Adds the keys of a Scenario that describe its nodes, their prices and their losses.
void add_cluster(const InferredCluster& cluster, YamlNode& scenario);

}  // namespace muster::init
