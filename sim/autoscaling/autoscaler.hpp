#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "sim/autoscaling/demand.hpp"
#include "sim/autoscaling/forecast.hpp"
#include "sim/autoscaling/growth_outlook.hpp"
#include "sim/jobs/losses.hpp"
#include "sim/nodes/fleet.hpp"

namespace muster {

// The base of Cluster Autoscaler and Karpenter. Each acts on its real loop's period, but to save
// time is woken only when the cluster has changed or one of its timers expires.
class Autoscaler : public Observer {
 public:
  Autoscaler(RunState& world, Fleet& fleet, PodLossHandler& losses);

  void start() { react(); }
  // Advances the drains and reacts to any change in the cluster. Call after the schedulers have
  // run.
  void review();
  // Handles EventKind::kAutoscale.
  void wake();
  void observe(Millis /*now*/, const Event& /*event*/) override {}

  // Call when a spot node has got its notice. Returns whether the autoscaler drains and terminates
  // the node itself.
  bool take_notice(NodeSlotId slot);

  // Whether the autoscaler may soon remove nodes that count against a limit shared by several node
  // types, which would let it launch others. No job has made progress for `quiet_for`.
  [[nodiscard]] virtual bool may_make_room(Millis quiet_for) const = 0;
  // The node counts for a forecast, in which every market offers the most that it ever will, and
  // the nodes that are being removed have gone.
  [[nodiscard]] NodeCounts best_case_node_counts() const;
  // Adds to `cluster`, which is a copy, the nodes that its pending pods would trigger. Returns the
  // pool of each.
  std::vector<std::size_t> grow(Cluster& cluster, NodeCounts& node_counts) const;

  // Forgets the outlooks if the nodes or the autoscaler's state have changed, and says whether.
  bool refresh_outlooks();
  // As of the last refresh_outlooks().
  [[nodiscard]] const GrowthOutlook& outlook_for(ClassId id);

 protected:
  // Once jobs have been idle this much longer than the scale-down timers, the autoscaler is only
  // removing nodes that it added itself, so it makes no more room.
  static constexpr Millis kScaleDownMargin = kHour;

  // Identifies one node, whose slot may since have been emptied or reused. See exists().
  struct NodeRef {
    NodeSlotId slot = 0;
    std::int64_t number = 0;
  };

  // How the removal of a node proceeds from the moment at which it is cordoned.
  struct DrainTiming {
    // The time until its pods are evicted.
    Millis delay = 0;
    // The least time from then until the node goes.
    Millis least = 0;
    // The autoscaler checks this often whether the evicted pods have gone.
    Millis poll_period = 1;
    // The time after which even protected pods are evicted.
    Millis deadline = kNever;
  };

  // Schedules the wake-ups that a change to the cluster requires.
  virtual void react() = 0;
  // Runs the autoscaler's loop once.
  virtual void act() = 0;
  // The pool of each node that the autoscaler would launch next, for pods that fit nowhere in the
  // snapshot.
  [[nodiscard]] virtual std::vector<std::size_t> pools_to_grow(
      const Demand& demand, ClusterSnapshot& snapshot, const NodeCounts& node_counts) const = 0;
  // The node counts that the limits see, with the pools that are avoided for now as used up.
  [[nodiscard]] virtual NodeCounts launch_counts() = 0;
  // Empty if a node for such a pod may be launched. Nothing if no node would hold the pod.
  [[nodiscard]] virtual std::optional<Refusal> obstacle_to_launch(
      ClassId cls, const NodeCounts& counts) const = 0;
  [[nodiscard]] virtual Millis scale_up_delay(const PodClass& /*cls*/) const { return 0; }
  [[nodiscard]] virtual PendingPodFilter pending_pod_filter() const { return {}; }
  // A drain does not evict the pod before this time.
  [[nodiscard]] virtual Millis protected_until(PodId /*pod*/) const { return 0; }
  // Whether a drain neither evicts the pod nor waits for it.
  [[nodiscard]] virtual bool ends_with_its_node(PodId /*pod*/) const { return false; }
  // How the autoscaler drains the node at its spot notice. Nothing if it leaves that to others.
  [[nodiscard]] virtual std::optional<DrainTiming> drain_at_notice(NodeSlotId /*slot*/) const {
    return std::nullopt;
  }

  // The node counts that the limits see. With `once_drained`, every drain that can finish has.
  [[nodiscard]] NodeCounts node_counts(bool once_drained = false) const;
  // Takes a node that is being removed out of the counts, if its pool's limit no longer sees it.
  void discount(NodeCounts& counts, NodeSlotId slot, bool once_drained = false) const;

  // Schedules a wake-up, unless one is already scheduled no later.
  void wake_at(Millis time);
  // The first time after now, and at or after `time`, that is a whole number of periods from
  // `phase`.
  [[nodiscard]] Millis next_tick(Millis phase, Millis period, Millis time) const;

  // A snapshot of the cluster with its booting nodes, in the order of booting_slots(). Sets
  // `unschedulable` to the pods that the autoscaler sees as such, up to `newest_pod` if given.
  [[nodiscard]] ClusterSnapshot take_snapshot(
      Demand& unschedulable, std::optional<std::uint64_t> newest_pod = std::nullopt) const;
  [[nodiscard]] std::vector<NodeSlotId> booting_slots() const;
  // The pods that a drain would evict: all on the node, except terminating and DaemonSet pods.
  [[nodiscard]] std::vector<PodId> pods_to_move(NodeId node) const;
  // `allowed` holds each PodDisruptionBudget's allowed disruptions. If they cover all the pods,
  // deducts the pods and returns true.
  [[nodiscard]] bool budgets_allow(std::span<const PodId> pods, std::vector<int>& allowed) const;

  // Cordons the node, evicts its pods, and removes it once they are gone.
  void drain_and_remove(NodeSlotId slot, DrainTiming timing);

  [[nodiscard]] NodeRef ref_to(NodeSlotId slot) const {
    return {slot, slot_at(slot).machine.number};
  }
  [[nodiscard]] bool exists(NodeRef node) const {
    return slot_at(node.slot).has_node() && slot_at(node.slot).machine.number == node.number;
  }
  [[nodiscard]] const Fleet::NodeSlot& slot_at(NodeSlotId slot) const {
    return fleet_->slots()[slot];
  }
  [[nodiscard]] bool fits_pool(ClassId cls, std::size_t pool) const { return pool_fit_(cls, pool); }
  [[nodiscard]] const RunState& world() const { return *world_; }
  [[nodiscard]] Fleet& fleet() const { return *fleet_; }

 private:
  struct NodeDrain {
    NodeRef node;
    Millis began;
    DrainTiming timing;
    bool had_pods = false;
  };

  struct Outlooks {
    std::array<std::uint64_t, 3> stamp = {~std::uint64_t{0}};
    NodeCounts counts;
    // The number of booting nodes, by pool.
    std::map<std::size_t, std::int64_t> booting;
    std::map<ClassId, GrowthOutlook> by_class;
    // For the classes that no new node would hold, which never changes.
    std::map<ClassId, Refusal> misfits;
  };

  // Evicts what may be evicted now. Returns whether the node is gone.
  bool advance_drain(NodeDrain& drain);
  // Evicts those of the node's pods that neither their annotation nor a PodDisruptionBudget keeps.
  void evict_unprotected(NodeDrain& drain, PodEnding cause);
  // Schedules a wake-up for `time` if it has not come.
  bool has_come(Millis time);

  RunState* world_;
  Fleet* fleet_;
  PodLossHandler* losses_;
  mutable PoolFitCache pool_fit_;
  mutable TopologyRules topology_rules_;
  std::vector<NodeDrain> drains_;
  EventQueue::Id wake_ = kNo<EventQueue::Id>;
  Millis wake_time_ = kNever;
  std::uint64_t seen_revision_ = 0;
  std::uint64_t last_tried_pod_ = 0;
  std::uint64_t wakes_ = 0;
  Outlooks outlooks_;
};

// Null if the scenario has no autoscaler.
[[nodiscard]] std::unique_ptr<Autoscaler> make_autoscaler(RunState& world, Fleet& fleet,
                                                          PodLossHandler& losses);

}  // namespace muster
