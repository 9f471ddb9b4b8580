#pragma once

#include <memory>
#include <span>
#include <vector>

#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/kube/placement/kube_policy.hpp"

namespace muster::kube {

// Why a node fails the filters. It converts to false if the node passes.
struct Rejection {
  Reason reason = Reason::kNone;
  // For kInsufficient: all the resources that are short.
  std::vector<ResourceId> lacking;
  bool eviction_could_help = false;

  explicit operator bool() const { return reason != Reason::kNone; }
};

// Runs kube-scheduler's filters in order, for one pod on one node at a time, optionally as if some
// of the node's pods were gone. Valid while the cluster does not change.
class NodeFilter {
 public:
  NodeFilter(const Cluster& cluster, const KubePolicy& policy, NodeChooser& chooser, ClassId cls,
             PodId itself = kNo<PodId>);

  // The first filter that fails.
  [[nodiscard]] Rejection check(NodeId node);

  // Treats a pod as gone from the node that is being checked. Add each such pod back before
  // checking the next node.
  void remove_pod(PodId pod) { count(pod, -1); }
  void add_pod(PodId pod) { count(pod, 1); }

  [[nodiscard]] const PodClass& cls() const { return *cls_; }

 private:
  void count(PodId pod, int sign);

  const Cluster* cluster_;
  const KubePolicy* policy_;
  NodeChooser* chooser_;
  const PodClass* cls_;
  PodId itself_;
  std::unique_ptr<InterPodIndex> inter_pod_;
  Amounts freed_;
  // Kept only for a pod that asks for a share of a GPU.
  std::vector<PodId> gone_;
};

}  // namespace muster::kube
