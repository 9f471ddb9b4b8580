#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "models/scenario/script.hpp"
#include "sim/engine/world.hpp"
#include "sim/nodes/spot_capacity.hpp"

namespace muster {

// Holds each pool at its size, as far as its market allows. A spot node gets its interruption
// notice, is lost, and is replaced as soon as there is capacity.
//
// Each position in a pool is a slot, which holds one node after another and has its own random
// streams. So the lifetimes of a slot's nodes do not depend on the workloads or on the number of
// other slots.
class Fleet {
 public:
  enum class State : std::uint8_t { kEmpty, kBooting, kReady, kUnderRepair, kRetired };

  struct NodeSlot {
    // An index into CompiledScenario::pools.
    std::size_t pool = 0;
    RandomStream lifetimes{0};
    RandomStream reclaim_draws{0};
    RandomStream fault_draws{0};
    Machine machine;
    // The node's kind, without the cordon or taint that a notice or an autoscaler adds.
    KindId kind{};
    State state = State::kEmpty;
    bool under_notice = false;
    // Whether an autoscaler has marked the node for removal.
    bool leaving = false;
    // Whether Cluster Autoscaler has given the node its PreferNoSchedule taint.
    bool soft_tainted = false;
    // Whether the node still has the taint with which it registered.
    bool not_ready_tainted = false;
    NodeId node = kNo<NodeId>;
    Millis ready_at = 0;
    Millis lost_at = kNever;
    // The pending event that launches the slot's node, makes it ready or ends its repair.
    EventQueue::Id change = kNo<EventQueue::Id>;
    EventQueue::Id notice = kNo<EventQueue::Id>;
    EventQueue::Id loss = kNo<EventQueue::Id>;

    [[nodiscard]] bool has_node() const {
      return state != State::kEmpty && state != State::kRetired;
    }
    [[nodiscard]] bool is_terminating() const { return under_notice || leaving; }
  };

  explicit Fleet(RunState& world);

  // Brings up the starting nodes.
  void start();

  // These five handle scheduled events.
  void launch(NodeSlotId slot);
  void make_ready(NodeSlotId slot);
  void finish_repair(NodeSlotId slot);
  void give_notice(NodeSlotId slot);
  void step_market(std::size_t market);
  // Call first when handling EventKind::kNodeLoss.
  void loss_is_due(NodeSlotId slot) { slots_[slot].loss = kNo<EventQueue::Id>; }

  // Ends the slot's node, which must have no pods left, and launches a replacement after `outage`.
  void lose(NodeSlotId slot, Millis outage);
  // Like `lose`, for a node that its owner terminates before the provider does.
  void terminate_under_notice(NodeSlotId slot);
  // Takes a failed node, which must have no pods left, out of the cluster. The node is repaired by
  // `repaired_at`, or else replaced as a lost one is.
  void take_out_of_service(NodeSlotId slot, Millis repaired_at);
  // For a pool in a domain that has failed: until then none of its nodes is launched by an
  // autoscaler, becomes ready or comes back from repair.
  void hold_back_new_nodes(std::size_t pool, Millis until) {
    down_until_[pool] = std::max(down_until_[pool], until);
  }
  // Terminates the slot's node on purpose, and releases the slot.
  void retire(NodeSlotId slot);
  // Adds a slot to the pool. If there is no capacity, the slot waits for a node.
  void add_slot(std::size_t pool) { launch(take_slot(pool)); }
  // Launches one more node. Nothing if the provider has no capacity.
  std::optional<NodeSlotId> grow(std::size_t pool);
  // Cordons or uncordons the node for an autoscaler.
  void set_leaving(NodeSlotId slot, bool leaving);
  void set_soft_tainted(NodeSlotId slot, bool tainted);
  // Adds the booting nodes that are due in this instant, in place of their own events. Each takes
  // no pods until `lift_not_ready_taint`, which must follow within the instant.
  [[nodiscard]] std::vector<NodeSlotId> add_due_nodes_tainted();
  void lift_not_ready_taint(NodeSlotId slot);
  // The change lasts only as long as the slot's current node.
  void edit(NodeSlotId slot, const std::function<void(NodeKind&)>& change);

  [[nodiscard]] const std::vector<NodeSlot>& slots() const { return slots_; }
  // kNo while the slot has no ready node.
  [[nodiscard]] NodeId node_in(NodeSlotId slot) const { return slots_[slot].node; }
  // A node registers before it is ready, and kube-scheduler then retries its pods in vain. In the
  // recordings Karpenter's nodes register a moment before they are ready, and others at launch.
  [[nodiscard]] bool registers_late(NodeSlotId slot) const {
    return slots_[slot].machine.plan->pool->karpenter_pool.has_value();
  }
  // The matching slots that are not retired, in order of creation.
  [[nodiscard]] std::vector<NodeSlotId> slots_matching(const NodeMatch& match) const;
  // For each pool, the number of slots that are not retired.
  [[nodiscard]] const std::vector<int>& sizes() const { return sizes_; }
  // For each pool whose market limits its nodes, how many more that market will ever allow.
  [[nodiscard]] std::map<std::size_t, int> max_launchable() const;
  // The pools that draw on the same capacity as this one, which is among them.
  [[nodiscard]] std::span<const std::size_t> pools_sharing_capacity_with(std::size_t pool) const;
  // How long the ordinary pods of a node that is under notice have left.
  [[nodiscard]] Millis notice_left(NodeSlotId slot) const;
  // Increases whenever a node is launched, ends, gets its notice or goes into or out of repair.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  // A copy of the cluster in which every node that is to come is ready, and none is under notice.
  [[nodiscard]] Cluster with_all_nodes_ready() const;

 private:
  enum class Ending : std::uint8_t { kRemoved, kInterrupted, kReclaimed, kFailed };

  // State shared by the pools of one name, which number their slots and nodes together.
  struct NameGroup {
    std::int64_t slots = 0;
    std::int64_t launched = 0;
    std::set<NodeSlotId> retired;
  };

  // One market's capacity within its scope, the pools that draw on it, and the slots that wait for
  // it.
  struct SharedMarket {
    SpotCapacity capacity;
    std::vector<std::size_t> pools;
    std::set<NodeSlotId> waiting;
    EventQueue::Id step = kNo<EventQueue::Id>;
  };

  void find_markets();
  [[nodiscard]] SharedMarket* market_of(std::size_t pool);
  [[nodiscard]] bool can_launch(std::size_t pool);
  [[nodiscard]] bool has_capacity(SharedMarket& market);
  void reconcile(SharedMarket& market);

  NodeSlotId take_slot(std::size_t pool);
  void release_slot(NodeSlotId slot);
  void create_machine(NodeSlotId slot);
  void boot(NodeSlotId slot);
  void schedule_loss(NodeSlotId slot, Millis time);
  void end_node(NodeSlotId slot, Ending ending);
  void replace_lost(NodeSlotId slot, Millis outage, Ending ending);
  [[nodiscard]] bool is_down(std::size_t pool) const { return down_until_[pool] > world_->now; }
  // Schedules `retry` for the end of the outage, if the slot's domain is down.
  bool awaits_its_domain(NodeSlotId slot, EventKind retry);
  void add_to_cluster(NodeSlot& slot, const std::vector<ClassId>& daemons);
  void update_node_kind(const NodeSlot& slot);

  RunState* world_;
  std::vector<NameGroup> name_groups_;
  std::vector<SharedMarket> markets_;
  // These three are indexed like CompiledScenario::pools.
  std::vector<std::optional<std::size_t>> market_index_;
  std::vector<int> sizes_;
  std::vector<Millis> down_until_;
  std::vector<NodeSlot> slots_;
  std::uint64_t revision_ = 0;
};

}  // namespace muster
