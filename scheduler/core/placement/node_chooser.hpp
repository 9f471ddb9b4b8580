#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "scheduler/core/placement/diagnosis.hpp"
#include "scheduler/core/placement/inter_pod_index.hpp"
#include "scheduler/core/placement/node_index.hpp"

namespace muster {

// Filters and scores nodes for a pod under one policy. NodeIndex supplies each node's score, and
// inter-pod constraints can rule nodes out. Only preferred inter-pod terms need a scan of every
// node.
class NodeChooser {
 public:
  NodeChooser(const Cluster& cluster, const NodePolicy& policy);
  NodeChooser(const NodeChooser&) = delete;
  NodeChooser& operator=(const NodeChooser&) = delete;

  [[nodiscard]] std::optional<NodeId> best_node(ClassId cls);
  // Like best_node, for a pod that is held to a few nodes. It costs those nodes, and no index.
  [[nodiscard]] std::optional<NodeId> best_node_among(ClassId cls, std::span<const NodeId> nodes);
  [[nodiscard]] Refusal why_no_node(ClassId cls);
  // These two heed the pod's pin, if it has one.
  [[nodiscard]] std::optional<NodeId> best_node(ClassId cls, PinId pin) {
    return pin == kNo<PinId> ? best_node(cls) : best_node_among(cls, cluster_->pins().nodes(pin));
  }
  [[nodiscard]] Refusal why_no_node(ClassId cls, PinId pin);
  // Every node that passes the filters, in order. Pass the result to add_preferences or best_of.
  [[nodiscard]] std::vector<RatedNode> feasible_nodes(ClassId cls);
  [[nodiscard]] std::vector<RatedNode> feasible_among(ClassId cls, std::span<const NodeId> nodes);

  [[nodiscard]] Eligibility eligibility(NodeId node, const PodClass& cls) {
    return eligibility_.of(cls)[cluster_->nodes().kind_of(node)];
  }

  // Null if other pods affect the class only through the resources that they take.
  [[nodiscard]] std::unique_ptr<InterPodIndex> inter_pod_index(ClassId cls);
  // Like inter_pod_index, but cached from one call to the next.
  [[nodiscard]] InterPodIndex& kept_inter_pod_index(ClassId cls);
  [[nodiscard]] bool checks_inter_pod(ClassId cls);
  // The first of the port, spread and affinity filters that fails. As in kube-scheduler, the node
  // must pass both with its nominated pods and without them.
  [[nodiscard]] Reason check_inter_pod(InterPodIndex& inter_pod, NodeId node, const PodClass& cls,
                                       PodId itself = kNo<PodId>) const;

 private:
  // Drops the nodes that inter-pod constraints rule out, and gives the rest their scores of those.
  void apply_inter_pod(ClassId id, std::vector<RatedNode>& nodes);

  const Cluster* cluster_;
  const NodePolicy* policy_;
  EligibilityTable eligibility_;
  NodeIndex index_;
  Diagnosis diagnosis_;
  IdVector<ClassId, std::optional<bool>> checks_inter_pod_;
  std::map<ClassId, InterPodIndex> kept_;
  // By class, the filter that ruled out the first node with room in the latest scan.
  IdVector<ClassId, Reason> last_rejection_;
  std::vector<Score> scores_;
};

}  // namespace muster
