#pragma once

#include "scheduler/core/placement/node_policy.hpp"
#include "scheduler/core/placement/score_batch.hpp"
#include "scheduler/core/state/cluster.hpp"

namespace muster::volcano {

// Volcano's resource test, and the scores of its nodeorder and binpack plugins.
class VolcanoPolicy final : public NodePolicy {
 public:
  VolcanoPolicy(const Cluster& cluster, SchedulerId scheduler);

  // Rates the nodes where a pod fits now.
  void rate(const PodClass& cls, std::span<const NodeId> nodes,
            std::span<Score> scores) const override;
  [[nodiscard]] const PreferenceWeights& weights(const PodClass& /*cls*/) const override {
    return weights_;
  }
  [[nodiscard]] bool yields_to(const PodClass& /*cls*/, const PodClass& nominee) const override {
    return nominee.scheduler == scheduler_;
  }

  // Whether the pod fits in the node's FutureIdle: once terminating pods have gone and pipelined
  // pods have come.
  [[nodiscard]] bool fits_later(NodeId node, const PodClass& cls) const;
  [[nodiscard]] Score score(NodeId node, const PodClass& cls) const;

 private:
  // Nothing if more than CPU and memory count.
  [[nodiscard]] std::optional<ScoreFormula> formula_for(const PodClass& cls) const;
  [[nodiscard]] bool has_device_later(NodeId node, const PodClass& cls) const;
  [[nodiscard]] int change_in_balance(NodeId node, const PodClass& cls) const;
  [[nodiscard]] Score binpack(NodeId node, const PodClass& cls) const;

  const Cluster* cluster_;
  SchedulerId scheduler_;
  ResourceId gpu_;
  // All are 0 for a plugin that does not score.
  PreferenceWeights weights_{0, 0, 0, 0, 0};
  int least_requested_weight_ = 0;
  int most_requested_weight_ = 0;
  int balance_weight_ = 0;
  int binpack_weight_ = 0;
  std::vector<std::pair<ResourceId, int>> binpack_resources_;
};

}  // namespace muster::volcano
