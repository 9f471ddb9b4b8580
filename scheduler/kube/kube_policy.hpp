#pragma once

#include "scheduler/cluster.hpp"
#include "scheduler/node_policy.hpp"

namespace muster::kube {

// kube-scheduler's resource filter and its default resource scores.
class KubePolicy final : public NodePolicy {
 public:
  explicit KubePolicy(const Cluster& cluster) : cluster_(&cluster) {}

  void rate(const PodClass& cls, std::span<const NodeId> nodes,
            std::span<Score> scores) const override;
  [[nodiscard]] PreferenceWeights weights(const PodClass& /*cls*/) const override { return {}; }

  // The room that a pod of `cls` may take. Pods nominated to the node keep theirs, unless they have
  // lower priority or are the pod itself.
  [[nodiscard]] std::int64_t room(NodeId node, ResourceId resource, const PodClass& cls,
                                  PodId itself = kNo<PodId>) const;
  [[nodiscard]] bool fits(NodeId node, const PodClass& cls, PodId itself = kNo<PodId>) const;

 private:
  [[nodiscard]] int score(NodeId node, const PodClass& cls) const;

  const Cluster* cluster_;
};

}  // namespace muster::kube
