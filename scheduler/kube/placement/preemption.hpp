#pragma once

#include <map>
#include <optional>
#include <vector>

#include "scheduler/kube/placement/victims.hpp"

namespace muster::kube {

struct Preemption {
  NodeId node;
  // The most important first.
  std::vector<PodId> victims;
};

// Finds the node where preemption costs least. It caches each node's cost for each class, and
// recomputes only the nodes that have changed, unless PodDisruptionBudgets or inter-pod constraints
// make nodes depend on each other.
class PreemptionSearch {
 public:
  PreemptionSearch(const Cluster& cluster, const KubePolicy& policy, NodeChooser& chooser)
      : cluster_(&cluster), policy_(&policy), chooser_(&chooser) {}

  // Requires: a pod of `cls` fits on no node as things stand.
  [[nodiscard]] std::optional<Preemption> find(ClassId cls, PinId pin = kNo<PinId>);

 private:
  // The cost of preempting on each node for one class, as of the position `seen`.
  struct CostCache {
    ChangeLog::Position seen = ChangeLog::kStart;
    // Only the nodes where preemption would help.
    std::map<NodeId, PreemptionCost> costs;
  };

  void look_at(NodeId node, CostCache& cache, NodeFilter& filter, const std::vector<int>& allowed);
  void bring_up_to_date(CostCache& cache, NodeFilter& filter, const std::vector<int>& allowed);

  const Cluster* cluster_;
  const KubePolicy* policy_;
  NodeChooser* chooser_;
  IdVector<ClassId, CostCache> caches_;
  std::size_t costs_kept_ = 0;
};

}  // namespace muster::kube
