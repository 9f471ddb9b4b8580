#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "scheduler/core/placement/diagnosis.hpp"
#include "scheduler/core/placement/inter_pod_index.hpp"
#include "scheduler/core/placement/node_index.hpp"

namespace muster {

// Where a pod goes under one policy. The index has each node's score; the pods around it can rule
// nodes out, and only their preferences call for a look at every node.
class NodeChooser {
 public:
  NodeChooser(const Cluster& cluster, const NodePolicy& policy);
  NodeChooser(const NodeChooser&) = delete;
  NodeChooser& operator=(const NodeChooser&) = delete;

  [[nodiscard]] std::optional<NodeId> best_node(ClassId cls);
  [[nodiscard]] Refusal why_no_node(ClassId cls);
  // Every node that passes the filters, in order. Pass the result to add_preferences or best_of.
  [[nodiscard]] std::vector<RatedNode> feasible_nodes(ClassId cls);

  [[nodiscard]] Eligibility eligibility(NodeId node, const PodClass& cls) {
    return eligibility_.of(cls)[cluster_->nodes().kind_of(node)];
  }

  // Null if no other pod can matter to the class, except by the room that it takes.
  [[nodiscard]] std::unique_ptr<InterPodIndex> inter_pod_index(ClassId cls);
  [[nodiscard]] bool checks_inter_pod(ClassId cls);
  // The first of the port, spread and affinity filters that fails, with the pods that are promised
  // the node or without them.
  [[nodiscard]] Reason check_inter_pod(InterPodIndex& around, NodeId node, const PodClass& cls,
                                       PodId itself = kNo<PodId>) const;

 private:
  // Like `neighbourhood`, but kept from one call to the next.
  [[nodiscard]] InterPodIndex& kept_inter_pod_index(ClassId cls);

  const Cluster* cluster_;
  const NodePolicy* policy_;
  EligibilityTable eligibility_;
  NodeIndex index_;
  Diagnosis diagnosis_;
  IdVector<ClassId, std::optional<bool>> checks_inter_pod_;
  std::map<ClassId, InterPodIndex> kept_;
  // What ruled out the first node with room, in a class's latest scan.
  IdVector<ClassId, Reason> last_objection_;
};

}  // namespace muster
