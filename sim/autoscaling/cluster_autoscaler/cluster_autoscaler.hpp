#pragma once

#include <map>
#include <vector>

#include "sim/autoscaling/autoscaler.hpp"

namespace muster {

// At each scan it grows one pool for the unschedulable pods, or else removes the nodes that have
// been unneeded for long enough.
class ClusterAutoscaler final : public Autoscaler {
 public:
  ClusterAutoscaler(World& world, Fleet& fleet, Losses& losses);

  [[nodiscard]] bool may_make_room(Millis quiet_for) const override;

 private:
  struct Backoff {
    Millis length = 0;
    Millis until = 0;
    Millis last_failure = 0;
  };

  struct Candidate {
    NodeSlotId slot;
    std::vector<PodId> pods;
  };

  void react() override;
  void act() override;
  [[nodiscard]] std::vector<std::size_t> wishes(const Demand& demand, ClusterSnapshot& snapshot,
                                                const Census& census) const override;
  [[nodiscard]] Heeded heeded() const override {
    return {.least_priority = settings_->expendable_below};
  }

  void scale_up(const Demand& homeless, ClusterSnapshot& snapshot);
  void back_off(std::size_t pool);

  // The empty ones first.
  [[nodiscard]] std::vector<Candidate> underused_nodes(const ClusterSnapshot& snapshot) const;
  [[nodiscard]] std::vector<Candidate> unneeded_nodes(ClusterSnapshot& snapshot) const;
  [[nodiscard]] bool is_underused(NodeId node) const;
  [[nodiscard]] bool pins_its_node(PodId pod) const;
  void scale_down(const std::vector<Candidate>& unneeded);

  const ClusterAutoscalerSettings* settings_;
  std::vector<Backoff> backoffs_;
  std::map<NodeSlotId, Millis> unneeded_since_;
  bool has_news_ = false;
  Millis removes_from_ = 0;
  std::uint64_t scale_ups_ = 0;
};

}  // namespace muster
