#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "models/scenario/script.hpp"
#include "sim/engine/world.hpp"
#include "sim/nodes/spot_capacity.hpp"

namespace muster {

// Holds each pool at its size, as far as its market allows. A spot node gets its notice, is lost,
// and is replaced as soon as another is to be had.
//
// Each place in a pool is a seat with a random stream of its own, so a seat's nodes live equally
// long whatever the workloads do and however many other seats there are.
class Fleet {
 public:
  enum class State : std::uint8_t { kEmpty, kBooting, kReady, kRetired };

  struct NodeSlot {
    // Into CompiledScenario::pools.
    std::size_t pool = 0;
    RandomStream lifetimes{0};
    RandomStream luck{0};
    Machine machine;
    // Without the cordon of a notice or an autoscaler.
    KindId kind{};
    State state = State::kEmpty;
    bool under_notice = false;
    // An autoscaler means to remove it.
    bool leaving = false;
    NodeId node = kNo<NodeId>;
    Millis ready_at = 0;
    Millis lost_at = kNever;
    // Its next launch or readiness.
    EventQueue::Id change = kNo<EventQueue::Id>;
    EventQueue::Id notice = kNo<EventQueue::Id>;
    EventQueue::Id loss = kNo<EventQueue::Id>;

    [[nodiscard]] bool has_node() const {
      return state == State::kBooting || state == State::kReady;
    }
    [[nodiscard]] bool is_going() const { return under_notice || leaving; }
  };

  explicit Fleet(World& world);

  // Brings up the starting nodes.
  void start();

  // Appointments.
  void launch(NodeSlotId slot);
  void make_ready(NodeSlotId slot);
  void give_notice(NodeSlotId slot);
  void step_market(std::size_t source);
  // Call first on taking EventKind::kNodeLoss.
  void loss_is_due(NodeSlotId slot) { slots_[slot].loss = kNo<EventQueue::Id>; }

  // Ends the seat's node, which must have no pods left, and launches another after `outage`.
  void lose(NodeSlotId slot, Millis outage);
  // Ends the seat's node as its owner would, and gives up the seat.
  void retire(NodeSlotId slot);
  // The seat waits for a node if none is to be had.
  void add_slot(std::size_t pool) { launch(take_slot(pool)); }
  // Launches one more node. Nothing if the provider has none.
  std::optional<NodeSlotId> grow(std::size_t pool);
  // Cordons the node for an autoscaler, or takes that back.
  void set_leaving(NodeSlotId slot, bool leaving);
  // Lasts as long as the seat's present node.
  void edit(NodeSlotId slot, const std::function<void(NodeKind&)>& change);

  [[nodiscard]] const std::vector<NodeSlot>& slots() const { return slots_; }
  // kNo while it has no ready node.
  [[nodiscard]] NodeId node_in(NodeSlotId slot) const { return slots_[slot].node; }
  // Those that are not given up, in order of creation.
  [[nodiscard]] std::vector<NodeSlotId> slots_matching(const NodeMatch& match) const;
  // For each pool, the seats that are not given up.
  [[nodiscard]] const std::vector<int>& sizes() const { return sizes_; }
  // How many more of a pool's nodes its market will ever allow.
  [[nodiscard]] int most_room(std::size_t pool) const;
  // Grows whenever a node is launched or ends, or gets its notice.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  // A copy of the cluster in which every node that is to come is ready, and none is under notice.
  [[nodiscard]] Cluster at_full_strength() const;

 private:
  // The pools of one name, which number their seats and nodes together.
  struct Family {
    std::int64_t slots = 0;
    std::int64_t launched = 0;
    std::set<NodeSlotId> retired;
  };

  struct Source {
    SpotCapacity capacity;
    std::set<NodeSlotId> waiting;
    EventQueue::Id step = kNo<EventQueue::Id>;
  };

  void find_sources();
  [[nodiscard]] Source* source_of(std::size_t pool);
  [[nodiscard]] bool can_launch(std::size_t pool);
  void serve(Source& source);

  NodeSlotId take_slot(std::size_t pool);
  void give_up(NodeSlotId slot);
  void occupy(NodeSlotId slot);
  void boot(NodeSlotId slot);
  void doom(NodeSlotId slot, Millis time);
  void end_node(NodeSlotId slot, bool interrupted);
  void publish_kind(const NodeSlot& slot);

  World* world_;
  std::vector<Family> families_;
  std::vector<Source> sources_;
  // These two follow CompiledScenario::pools.
  std::vector<std::optional<std::size_t>> source_index_;
  std::vector<int> sizes_;
  std::vector<NodeSlot> slots_;
  std::uint64_t revision_ = 0;
};

}  // namespace muster
