#pragma once

#include <optional>

#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/kube/placement/kube_policy.hpp"
#include "scheduler/kube/placement/preemption.hpp"

namespace muster::kube {

// What kube-scheduler does for one pending pod, whichever queue it came from.
class Placer {
 public:
  explicit Placer(Cluster& cluster)
      : cluster_(&cluster),
        policy_(cluster),
        chooser_(cluster, policy_),
        preemption_(cluster, policy_, chooser_) {}

  // The pod's nominated node if the pod fits there, or else the best node.
  [[nodiscard]] std::optional<NodeId> node_for(PodId pod);
  [[nodiscard]] Rejection check_nominated_node(PodId pod);
  // A pod does not preempt again while pods of lower priority are terminating on its nominated
  // node.
  [[nodiscard]] bool awaits_victims(PodId pod);
  [[nodiscard]] std::optional<Preemption> find_victims(PodId pod) {
    return preemption_.find((*cluster_)[pod].cls, (*cluster_)[pod].pin);
  }
  [[nodiscard]] bool checks_inter_pod(ClassId cls) { return chooser_.checks_inter_pod(cls); }
  [[nodiscard]] bool is_eligible(NodeId node, const PodClass& cls) {
    return chooser_.eligibility(node, cls).allowed();
  }
  [[nodiscard]] Refusal why_no_node(PodId pod) {
    return chooser_.why_no_node((*cluster_)[pod].cls, (*cluster_)[pod].pin);
  }

  void evict(const Preemption& preemption, PodId preemptor, Cycle& cycle);
  // Pods of lower priority lose their nomination to the node, as they may no longer fit there.
  void nominate_preemptor(PodId pod, NodeId node);

 private:
  Cluster* cluster_;
  KubePolicy policy_;
  NodeChooser chooser_;
  PreemptionSearch preemption_;
};

}  // namespace muster::kube
