#pragma once

#include <optional>
#include <vector>

#include "sim/autoscaling/karpenter/consolidation.hpp"
#include "sim/autoscaling/karpenter/consolidation_state.hpp"
#include "sim/autoscaling/karpenter/launcher.hpp"

namespace muster {

// Launches nodes for batches of unschedulable pods, and removes nodes through expiry and
// consolidation.
class Karpenter final : public Autoscaler {
 public:
  Karpenter(RunState& world, Fleet& fleet, PodLossHandler& losses);

  void observe(Millis now, const Event& event) override;
  [[nodiscard]] bool may_make_room(Millis quiet_for) const override;

 private:
  // A disruption command that is checked again after a delay, before it is executed.
  struct PendingValidation {
    std::vector<NodeRef> nodes;
    DisruptionMethod method{};
    bool replaces = false;
  };

  // Nodes that are drained once their replacement is ready.
  struct PendingReplacement {
    std::vector<NodeRef> nodes;
    NodeRef replacement;
  };

  // What is remembered of the node that a slot holds.
  struct NodeHistory {
    std::int64_t number = 0;
    // When a pod last came or went, or else when the node became ready.
    std::optional<Millis> last_pod_event;
    // Until then a pod is expected on the node, which is not disrupted.
    Millis nominated_until = 0;
  };

  // A node takes at least this long to drain, even if it is empty.
  static constexpr Millis kMinDrainTime = 5 * kSecond;

  void react() override;
  void act() override;
  [[nodiscard]] std::vector<std::size_t> pools_to_grow(
      const Demand& demand, ClusterSnapshot& snapshot,
      const NodeCounts& node_counts) const override;
  [[nodiscard]] Millis protected_until(PodId pod) const override;
  [[nodiscard]] bool ends_with_its_node(PodId pod) const override;
  [[nodiscard]] std::optional<DrainTiming> drain_at_notice(NodeSlotId slot) const override;

  [[nodiscard]] const KarpenterPool* spec_of(const Fleet::NodeSlot& slot) const;
  // Like node_counts, with the avoided offerings as not obtainable.
  [[nodiscard]] NodeCounts launch_counts() override;
  [[nodiscard]] std::optional<Refusal> obstacle_to_launch(ClassId cls,
                                                          const NodeCounts& counts) const override {
    return packer_.obstacle_to(cls, counts);
  }

  [[nodiscard]] NodeHistory& history_of(NodeSlotId slot);
  void nominate(NodeSlotId slot);
  // A snapshot in which the unschedulable and displaced pods are placed, except those in
  // `unplaced`.
  [[nodiscard]] ClusterSnapshot place_waiting_pods(Demand& unplaced) const;
  void provision();
  void expire();

  void poll();
  void poll_at(Millis time);
  // Returns whether the method found a command, which then awaits validation.
  bool try_method(DisruptionMethod method, std::vector<DisruptionCandidate> candidates,
                  Consolidation& consolidation);
  // When the node's consolidateAfter is over. Requires: the node is a ready one of a NodePool.
  [[nodiscard]] Millis consolidatable_at(const Fleet::NodeSlot& slot);
  [[nodiscard]] std::vector<NodePoolBudgetAndCost> node_pool_states();
  [[nodiscard]] bool is_active(const KarpenterPool::Budget& budget);
  [[nodiscard]] std::vector<DisruptionCandidate> candidates(const ClusterSnapshot& snapshot);
  [[nodiscard]] DisruptionCandidate candidate_of(const Fleet::NodeSlot& slot,
                                                 std::span<const PodId> pods) const;
  // Returns whether the command was carried out.
  bool validate(const PendingValidation& pending, std::vector<DisruptionCandidate> candidates,
                Consolidation& consolidation);
  // Drains the old nodes once the replacement is ready, or uncordons them if it was lost. Returns
  // whether either has happened.
  bool advance(const PendingReplacement& pending);

  const KarpenterSettings* settings_;
  NodeClaimPacker packer_;
  Launcher launcher_;
  std::vector<NodeHistory> histories_;
  ConsolidationState consolidation_state_;

  std::uint64_t last_pod_seen_ = 0;
  std::optional<Millis> batch_opened_;
  Millis provisions_at_ = kNever;
  Millis last_poll_ = 0;
  Millis polls_at_ = kNever;
  std::optional<PendingValidation> pending_validation_;
  std::vector<PendingReplacement> pending_replacements_;
};

}  // namespace muster
