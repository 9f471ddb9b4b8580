#pragma once

#include <optional>
#include <vector>
#include "sim/autoscaling/autoscaler.hpp"
#include "sim/autoscaling/cluster_autoscaler/unschedulable_pods.hpp"

namespace muster {

// Each scan scales up one node group (a pool) for the unschedulable pods, and removes the nodes
// that have been unneeded for long enough. A scan follows the last after `scanInterval`, or at once
// after a scale-up, a scale-down or a new unschedulable pod.
class ClusterAutoscaler final : public Autoscaler {
 public:
  ClusterAutoscaler(RunState& world, Fleet& fleet, PodLossHandler& losses);

  void observe(Millis now, const Event& event) override;
  [[nodiscard]] bool may_make_room(Millis quiet_for) const override;

 private:
  // The real loop runs twice more without a pause after it has added or removed nodes.
  static constexpr int kPromptScans = 2;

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
    // One of the node's pods may go only by ending, and is not among `pods`.
    bool awaits_completion = false;
  };

  // What is remembered of the node that a slot holds.
  struct NodeHistory {
    std::int64_t number = 0;
    Millis unneeded_since = kNever;
    Millis unremovable_until = 0;
    // Whether the node had pods when its removal began.
    bool is_drained = false;
  };

  void react() override;
  void act() override;
  [[nodiscard]] std::vector<std::size_t> pools_to_grow(
      const Demand& demand, ClusterSnapshot& snapshot,
      const NodeCounts& node_counts) const override;
  [[nodiscard]] NodeCounts launch_counts() override;
  [[nodiscard]] std::optional<Refusal> obstacle_to_launch(ClassId cls,
                                                          const NodeCounts& counts) const override;
  [[nodiscard]] Millis scale_up_delay(const PodClass& cls) const override;
  [[nodiscard]] PendingPodFilter pending_pod_filter() const override {
    return {.least_priority = settings_->expendable_pods_priority_cutoff};
  }

  // Asks for the first regular scan that is at or after `time`.
  void scan_at(Millis time);
  void scan();
  // The pods that fit no node of `snapshot` and are old enough to be helped.
  [[nodiscard]] std::vector<UnschedulablePod> pods_to_help(const Demand& unschedulable,
                                                           ClusterSnapshot& snapshot);
  void scale_up(std::span<const UnschedulablePod> pods, ClusterSnapshot& snapshot);
  void back_off(std::size_t pool);

  // The rest is in scale_down.cpp.
  [[nodiscard]] NodeHistory& history_of(NodeSlotId slot);
  // Empty nodes come first, and then those that were unneeded in the last scan.
  [[nodiscard]] std::vector<Candidate> underused_nodes(const ClusterSnapshot& snapshot);
  [[nodiscard]] std::vector<Candidate> unneeded_nodes(ClusterSnapshot& snapshot);
  [[nodiscard]] bool is_underused(NodeId node) const;
  [[nodiscard]] bool blocks_scale_down(PodId pod) const;
  void scale_down(const std::vector<Candidate>& unneeded);
  void update_soft_taints();

  const ClusterAutoscalerSettings* settings_;
  PodAges ages_;
  std::vector<Backoff> backoffs_;
  std::vector<NodeHistory> histories_;
  bool cluster_changed_ = false;
  Millis scale_down_from_ = 0;
  std::uint64_t scale_ups_ = 0;
  std::uint64_t scans_ = 0;
  Millis last_scan_ = 0;
  Millis next_scan_ = kNever;
  // How many scans are still to follow at once.
  int prompt_scans_ = 0;
  // The newest pod at the last react(), and how many later pods have been bound.
  std::uint64_t last_pod_seen_ = 0;
  std::uint64_t new_pods_bound_ = 0;
  Millis next_scan_for_new_pods_ = 0;
  // The sequence number of the pod that starts the next scan, if others came with it.
  std::optional<std::uint64_t> first_new_pod_;
};

}  // namespace muster
