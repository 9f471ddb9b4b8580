#pragma once

#include <memory>
#include <vector>

#include "sim/autoscaling/demand.hpp"
#include "sim/autoscaling/forecast.hpp"
#include "sim/jobs/losses.hpp"
#include "sim/nodes/fleet.hpp"

namespace muster {

// What Cluster Autoscaler and Karpenter have in common. Each keeps its real period, but is woken
// only when the cluster has changed or one of its timers runs out.
class Autoscaler : public Observer {
 public:
  Autoscaler(World& world, Fleet& fleet, Losses& losses);

  void start() { react(); }
  // Call whenever the schedulers have had their turns.
  void review();
  // Answers EventKind::kAutoscale.
  void wake();
  void observe(Millis /*now*/, const Event& /*event*/) override {}

  // Whether it may be about to remove nodes that count against a limit on several kinds of node.
  // No job has moved for `quiet_for`.
  [[nodiscard]] virtual bool may_make_room(Millis quiet_for) const = 0;
  // The census for a forecast, in which every market is at its best.
  [[nodiscard]] Census census_at_best() const;
  // Adds to a copy of the cluster the nodes that its pending pods would call for, and returns their
  // pools.
  std::vector<std::size_t> grow(Cluster& cluster, Census& census) const;

 protected:
  // This long after its timers have run out, it is only removing what it has itself added.
  static constexpr Millis kPatience = kHour;

  // A node, which its seat may since have lost.
  struct NodeRef {
    NodeSlotId slot = 0;
    std::int64_t number = 0;
  };

  // Books what a change to the cluster calls for.
  virtual void react() = 0;
  virtual void act() = 0;
  // The pools of the nodes that it would launch next, for pods that fit nowhere in the sketch.
  [[nodiscard]] virtual std::vector<std::size_t> wishes(const Demand& demand,
                                                        ClusterSnapshot& snapshot,
                                                        const Census& census) const = 0;
  [[nodiscard]] virtual Heeded heeded() const { return {}; }
  // A drain leaves the pod alone until then.
  [[nodiscard]] virtual Millis shielded_until(PodId /*pod*/) const { return 0; }

  // Keeps the earliest of the times that it is given.
  void wake_at(Millis time);
  // The first multiple of `period` after now, and at or after `time`.
  [[nodiscard]] Millis on_grid(Millis period, Millis time = 0) const;

  // A sketch of the cluster with the nodes that are booting. It has placed the unschedulable pods
  // and `displaced`, but for those that it adds to `homeless`.
  [[nodiscard]] ClusterSnapshot survey(Demand& homeless, const Demand& displaced = {}) const;
  // Those that a drain would evict: held, and of no DaemonSet.
  [[nodiscard]] std::vector<PodId> pods_to_move(NodeId node) const;
  // Takes the pods from `allowed`, which is by PodDisruptionBudget, if it covers them all.
  [[nodiscard]] bool budgets_allow(std::span<const PodId> pods, std::vector<int>& allowed) const;

  // Cordons the node, evicts its pods, and removes it once they are gone. From `deadline` on no pod
  // is shielded.
  void dismiss(NodeSlotId slot, Millis deadline = kNever);

  [[nodiscard]] NodeRef ref_to(NodeSlotId slot) const {
    return {slot, slot_at(slot).machine.number};
  }
  [[nodiscard]] bool exists(NodeRef node) const {
    return slot_at(node.slot).has_node() && slot_at(node.slot).machine.number == node.number;
  }
  [[nodiscard]] const Fleet::NodeSlot& slot_at(NodeSlotId slot) const {
    return fleet_->slots()[slot];
  }
  [[nodiscard]] const World& world() const { return *world_; }
  [[nodiscard]] Fleet& fleet() const { return *fleet_; }

 private:
  struct Departure {
    NodeRef node;
    Millis deadline;
  };

  // Returns whether the node has gone.
  bool see_off(const Departure& departure);

  World* world_;
  Fleet* fleet_;
  Losses* losses_;
  mutable Suitability suitability_;
  std::vector<Departure> departures_;
  EventQueue::Id wake_ = kNo<EventQueue::Id>;
  Millis wake_time_ = kNever;
  std::uint64_t seen_revision_ = 0;
  std::uint64_t last_tried_pod_ = 0;
};

// Null if the scenario has none.
[[nodiscard]] std::unique_ptr<Autoscaler> make_autoscaler(World& world, Fleet& fleet,
                                                          Losses& losses);

}  // namespace muster
