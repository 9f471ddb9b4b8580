#pragma once

#include <optional>
#include <vector>

#include "sim/autoscaling/karpenter/consolidation.hpp"

namespace muster {

// Launches nodes for batches of unschedulable pods, and removes those that expire or that it can do
// without.
class Karpenter final : public Autoscaler {
 public:
  Karpenter(World& world, Fleet& fleet, Losses& losses);

  void observe(Millis now, const Event& event) override;
  [[nodiscard]] bool may_make_room(Millis quiet_for) const override;

 private:
  // A move that has been found, and is looked at again before it is made.
  struct Proposal {
    std::vector<NodeRef> nodes;
    bool empty = false;
    bool replaces = false;
  };

  // Nodes that are drained once their replacement is ready.
  struct Handover {
    std::vector<NodeRef> nodes;
    NodeRef replacement;
  };

  void react() override;
  void act() override;
  [[nodiscard]] std::vector<std::size_t> wishes(const Demand& demand, ClusterSnapshot& snapshot,
                                                const Census& census) const override;
  [[nodiscard]] Millis shielded_until(PodId pod) const override;

  [[nodiscard]] const KarpenterPool* spec_of(const Fleet::NodeSlot& slot) const;
  [[nodiscard]] Census census() const;
  // The pods that will need another node, as theirs is going.
  [[nodiscard]] Demand displaced_pods() const;

  void provision();
  std::optional<NodeSlotId> launch(const Claim& claim);
  void expire();

  void poll();
  void poll_at(Millis time);
  [[nodiscard]] std::vector<NodePoolState> node_pool_states();
  [[nodiscard]] bool holds_now(const KarpenterPool::Budget& budget);
  [[nodiscard]] std::vector<Disruptable> candidates(const ClusterSnapshot& snapshot);
  [[nodiscard]] Disruptable describe(const Fleet::NodeSlot& slot,
                                     std::span<const PodId> pods) const;
  void confirm(const Proposal& proposal, std::vector<Disruptable> candidates,
               Consolidation& consolidation);
  // Returns whether it is over.
  bool advance(const Handover& handover);

  const KarpenterSettings* settings_;
  ClaimPacker packer_;
  // By offering: it had no capacity, and is passed over until then.
  std::vector<Millis> avoided_until_;
  IdVector<NodeId, Millis> last_pod_event_;

  std::uint64_t last_pod_seen_ = 0;
  std::optional<Millis> batch_opened_;
  Millis provisions_at_ = kNever;
  Millis polls_at_ = kNever;
  std::optional<Proposal> proposal_;
  std::vector<Handover> handovers_;
};

}  // namespace muster
