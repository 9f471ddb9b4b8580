#pragma once

#include "scheduler/core/placement/node_policy.hpp"
#include "scheduler/core/placement/score_batch.hpp"
#include "scheduler/core/state/cluster.hpp"
#include "scheduler/volcano/session/task_states.hpp"

namespace muster::volcano {

// Volcano's resource test, and the scores of its nodeorder and binpack plugins.
class VolcanoPolicy final : public NodePolicy {
 public:
  // `tasks` may be null outside a cycle that can evict.
  VolcanoPolicy(const Cluster& cluster, SchedulerId scheduler, const TaskStates* tasks = nullptr);

  // Rates the nodes where a pod fits now.
  void rate(const PodClass& cls, std::span<const NodeId> nodes,
            std::span<Score> scores) const override;
  [[nodiscard]] const PreferenceWeights& weights(const PodClass& /*cls*/) const override {
    return weights_;
  }
  [[nodiscard]] bool yields_to(const PodClass& /*cls*/, const PodClass& nominee) const override {
    return nominee.scheduler == scheduler_;
  }

  // The node's room once terminating pods have gone and pipelined pods have come.
  [[nodiscard]] std::int64_t future_idle(NodeId node, ResourceId resource) const;
  // Whether the pod fits in that room.
  [[nodiscard]] bool fits_later(NodeId node, const PodClass& cls) const;
  [[nodiscard]] Score score(NodeId node, const PodClass& cls) const;

 private:
  // How nodeorder's view of a node differs from the cluster's.
  struct LoadChange {
    std::int64_t scored_cpu = 0;
    std::int64_t scored_memory = 0;
    std::int64_t cpu = 0;
    std::int64_t memory = 0;
    std::int64_t gpu = 0;
  };

  [[nodiscard]] bool has_unlisted_pods(NodeId node) const {
    return tasks_ != nullptr && tasks_->nodes_with_unlisted_pods().contains(node);
  }
  [[nodiscard]] LoadChange change_in_cycle(NodeId node) const;
  // Nothing if more than CPU and memory count.
  [[nodiscard]] std::optional<ScoreFormula> formula_for(const PodClass& cls) const;
  [[nodiscard]] bool has_device_later(NodeId node, const PodClass& cls) const;
  [[nodiscard]] int change_in_balance(NodeId node, const PodClass& cls,
                                      const LoadChange& change) const;
  [[nodiscard]] Score binpack(NodeId node, const PodClass& cls) const;

  const Cluster* cluster_;
  SchedulerId scheduler_;
  const TaskStates* tasks_;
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
