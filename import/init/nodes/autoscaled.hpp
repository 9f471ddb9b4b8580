#pragma once

#include <span>
#include <string>
#include <vector>

#include "import/init/nodes/pools.hpp"
#include "models/job/workload.hpp"

// Keeps elastic the nodes that an autoscaler launched, of which a dump shows only one moment.
namespace muster::init {

// Sets InferredPool::node_pool on the pools of Karpenter's nodes. Returns a stand-in for each of
// their NodePools that `known` lacks.
[[nodiscard]] std::vector<YamlNode> leave_to_karpenter(std::vector<InferredPool>& pools,
                                                       const std::set<std::string>& known);

// Sets InferredPool::bounds on the pools that Cluster Autoscaler scales, if the dump shows that it
// runs. Adds made-up pools for the pods of `workloads` that only its empty node groups can hold.
// Returns the names of those groups.
std::vector<std::string> leave_to_cluster_autoscaler(std::vector<InferredPool>& pools,
                                                     const ClusterDump& dump,
                                                     std::span<const Workload> workloads);

}  // namespace muster::init
