#pragma once

#include <map>
#include <vector>

#include "sim/autoscaling/autoscaler.hpp"

namespace muster {

// Each scan scales up one node group (a pool) for the unschedulable pods, or else removes the nodes
// that have been unneeded for long enough.
class ClusterAutoscaler final : public Autoscaler {
 public:
  ClusterAutoscaler(RunState& world, Fleet& fleet, PodLossHandler& losses);

  [[nodiscard]] bool may_make_room(Millis quiet_for) const override;

 private:
  // The exponential backoff of a node group after a failed scale-up.
  struct Backoff {
    Millis length = 0;
    Millis until = 0;
    Millis last_failure = 0;
  };

  // A node that might be scaled down, and the pods that would have to move.
  struct Candidate {
    NodeSlotId slot;
    std::vector<PodId> pods;
  };

  void react() override;
  void act() override;
  [[nodiscard]] std::vector<std::size_t> pools_to_grow(
      const Demand& demand, ClusterSnapshot& snapshot,
      const NodeCounts& node_counts) const override;
  [[nodiscard]] PendingPodFilter pending_pod_filter() const override {
    return {.least_priority = settings_->expendable_pods_priority_cutoff};
  }

  void scale_up(const Demand& unplaced, ClusterSnapshot& snapshot);
  void back_off(std::size_t pool);

  // Empty nodes come first.
  [[nodiscard]] std::vector<Candidate> underused_nodes(const ClusterSnapshot& snapshot) const;
  [[nodiscard]] std::vector<Candidate> unneeded_nodes(ClusterSnapshot& snapshot) const;
  [[nodiscard]] bool is_underused(NodeId node) const;
  [[nodiscard]] bool blocks_scale_down(PodId pod) const;
  void scale_down(const std::vector<Candidate>& unneeded);

  const ClusterAutoscalerSettings* settings_;
  std::vector<Backoff> backoffs_;
  std::map<NodeSlotId, Millis> unneeded_since_;
  bool cluster_changed_ = false;
  Millis scale_down_from_ = 0;
  std::uint64_t scale_ups_ = 0;
};

}  // namespace muster
