#pragma once

#include <vector>

#include "scheduler/core/placement/node_policy.hpp"
#include "scheduler/core/state/cluster.hpp"
#include "scheduler/kube/placement/fit_score.hpp"

namespace muster::kube {

// kube-scheduler's resource filter and resource scores, under the profile that each pod names.
class KubePolicy final : public NodePolicy {
 public:
  explicit KubePolicy(const Cluster& cluster);

  void rate(const PodClass& cls, std::span<const NodeId> nodes,
            std::span<Score> scores) const override;
  [[nodiscard]] const PreferenceWeights& weights(const PodClass& cls) const override {
    return profile(cls).weights;
  }
  [[nodiscard]] bool yields_to(const PodClass& cls, const PodClass& nominee) const override {
    return nominee.priority >= cls.priority;
  }

  [[nodiscard]] const KubeProfile& profile(const PodClass& cls) const {
    return cluster_->catalog().settings().profiles[cls.profile];
  }

  // The amount that a pod of `cls` may take. Pods nominated to the node are counted as running
  // there, unless they have lower priority or are the pod `itself`.
  [[nodiscard]] std::int64_t room(NodeId node, ResourceId resource, const PodClass& cls,
                                  PodId itself = kNo<PodId>) const;
  [[nodiscard]] bool fits(NodeId node, const PodClass& cls, PodId itself = kNo<PodId>) const;
  // Whether a GPU has room for the pod's share, once the pods in `gone` have left.
  [[nodiscard]] bool has_device(NodeId node, const PodClass& cls, PodId itself,
                                std::span<const PodId> gone = {}) const;

  // The NodeResourcesFit and NodeResourcesBalancedAllocation scores, before weighting.
  [[nodiscard]] int fit_score(NodeId node, const PodClass& cls) const {
    return fit_scores_[cls.profile](cluster_->nodes(), node, cls);
  }
  [[nodiscard]] int balance_score(NodeId node, const PodClass& cls) const {
    if (cls.request[kCpu] == 0 && cls.request[kMemory] == 0) return 0;
    const NodeTable& nodes = cluster_->nodes();
    return balance(load_with(nodes, node, kCpu, cls), load_with(nodes, node, kMemory, cls));
  }

 private:
  const Cluster* cluster_;
  std::vector<FitScore> fit_scores_;
};

}  // namespace muster::kube
