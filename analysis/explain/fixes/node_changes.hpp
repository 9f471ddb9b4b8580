#pragma once

#include <vector>

#include "analysis/explain/context.hpp"
#include "analysis/explain/fixes/proposed_fix.hpp"

// The changes that give a cluster more nodes.
namespace muster {

inline constexpr int kMostNodesToAdd = 1024;

// Uncordons or repairs the dumped node that comes nearest to taking the subject's pods.
[[nodiscard]] std::vector<ProposedFix> restore_nodes(const ExplainContext& subject);
// For each pool that would take the subject's pods and that no autoscaler sizes: enough nodes for
// all waiting pods that could use them.
[[nodiscard]] std::vector<ProposedFix> add_nodes(const ExplainContext& subject);
// The limits of a NodePool, the max of a pool, or the cluster's maxNodesTotal.
[[nodiscard]] std::vector<ProposedFix> raise_autoscaler_limits(const ExplainContext& subject);

}  // namespace muster
