#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "scheduler/kueue/config.hpp"
#include "scheduler/kueue/topology/request.hpp"

namespace muster::kueue {

// Whether Kueue counts the node's room: it is ready, and not cordoned.
[[nodiscard]] bool is_usable(const NodeKind& kind);
// Whether the node has one of the flavor's domains, and is usable.
[[nodiscard]] bool is_counted_in(const KueueConfig::Flavor& flavor, const NodeKind& kind);

// The domains of one flavor that has a topology, and the room in them. A lowest domain has what its
// nodes can allocate, less the requests of their unpinned pods and less what has been assigned
// there. So a domain of several nodes pools their room, and an assignment counts whether or not its
// pods exist.
class FlavorDomains {
 public:
  // kEmpty is as if every workload that has domains were preempted.
  enum class View : std::uint8_t { kNow, kEmpty };
  // kAssumed is what the earlier pod sets of one workload take, and counts in both views.
  enum class Ledger : std::uint8_t { kAssigned, kAssumed };

  // What could let a refused workload fit, apart from the end of an assignment.
  struct News {
    bool nodes_changed = false;
    bool pod_left = false;
  };

  FlavorDomains(const Cluster& cluster, Pins& pins, const KueueConfig::Flavor& flavor);
  FlavorDomains(const FlavorDomains&) = delete;
  FlavorDomains& operator=(const FlavorDomains&) = delete;

  [[nodiscard]] const KueueConfig::Flavor& flavor() const { return *flavor_; }
  // With a negative count, gives the room back.
  void charge(Ledger ledger, PinId pin, const std::vector<ResourceNeed>& needs, int count);
  // Since the last call. There is none before the first catch_up.
  [[nodiscard]] News take_news();

  // Follows the cluster's nodes. The functions below are as of the last call.
  void catch_up();
  [[nodiscard]] const DomainTree& tree() const { return tree_; }
  [[nodiscard]] PinId pin_of(DomainId lowest) const { return leaves_[lowest].pin; }
  // It is kNo if the domain has no usable node.
  [[nodiscard]] DomainId domain_of(PinId pin) const {
    return index_of(pin) < domains_.size() ? domains_[pin].value_or(kNo<DomainId>) : kNo<DomainId>;
  }
  // Kueue leaves the limit on a node's pods out of this test.
  [[nodiscard]] bool has_room(PinId pin, const std::vector<ResourceNeed>& needs, int count) const;
  // `shape` must outlive this object. The result is valid until the next call.
  [[nodiscard]] GangRoom& room_for(const GangShape& shape, const std::vector<SliceLayer>& layers,
                                   View view);
  // The room now, with none outside the domain. It is counted afresh.
  [[nodiscard]] GangRoom room_within(DomainId domain, const GangShape& shape,
                                     const std::vector<SliceLayer>& layers) const;

 private:
  // An amount of each resource for each id. Ids that were never written have 0.
  template <typename Id>
  class Table {
   public:
    explicit Table(std::size_t resources) : resources_(resources) {}

    [[nodiscard]] std::int64_t at(Id id, ResourceId resource) const {
      const std::size_t index = index_of(id) * resources_ + resource;
      return index < amounts_.size() ? amounts_[index] : 0;
    }
    void add(Id id, ResourceId resource, std::int64_t amount) {
      if (index_of(id) * resources_ >= amounts_.size())
        amounts_.resize((index_of(id) + 1) * resources_);
      amounts_[index_of(id) * resources_ + resource] += amount;
    }
    void clear() { amounts_.clear(); }

   private:
    std::size_t resources_;
    std::vector<std::int64_t> amounts_;
  };

  struct SeenNode {
    std::uint64_t sequence = 0;
    KindId kind = NodeTable::kVacant;
    DomainId leaf = kNo<DomainId>;
  };

  // A lowest domain. It stays in the tree when its nodes go, so that a loss needs no new tree.
  struct Leaf {
    PinId pin = Pins::kNowhere;
    KindId kind = NodeTable::kVacant;
    int nodes = 0;
    // The node by which the change logs name it.
    NodeId key{};
    bool is_named = false;
  };

  struct KeptRoom {
    std::optional<GangRoom> room;
    ChangeLog::Position seen = ChangeLog::kStart;
  };

  struct ShapeRooms {
    // By kind, whether the shape's pods may use such a node.
    IdVector<KindId, std::optional<bool>> allowed;
    std::array<KeptRoom, 2> by_view;
  };

  void rebuild();
  void look_at(NodeId node);
  void attach(NodeId node);
  void detach(NodeId node);
  // Nothing if the tree has no place for the node.
  [[nodiscard]] std::optional<DomainId> leaf_for(NodeId node) const;
  void count_spare(NodeId node, bool is_there);
  void note_change(DomainId leaf, bool in_both_views);
  [[nodiscard]] ShapeRooms& rooms_of(const GangShape& shape);
  [[nodiscard]] bool allows(const GangShape& shape, KindId kind) const;
  [[nodiscard]] GangRoom::Counts count(DomainId leaf, const GangShape& shape, View view) const;

  const NodeTable* nodes_;
  Pins* pins_;
  const KueueConfig::Flavor* flavor_;
  bool ends_with_hosts_;
  int resources_;
  DomainTree tree_;
  bool needs_new_tree_ = true;
  ChangeLog::Position seen_ = ChangeLog::kStart;
  News news_;

  IdVector<NodeId, SeenNode> seen_nodes_;
  IdVector<DomainId, Leaf> leaves_;
  IdVector<PinId, std::optional<DomainId>> domains_;
  // What is allocatable, less the requests of unpinned pods.
  Table<NodeId> spare_on_node_;
  Table<DomainId> spare_;
  std::array<Table<PinId>, 2> ledgers_;
  // By view.
  std::array<ChangeLog, 2> changes_;

  std::map<GangShape, ShapeRooms> rooms_;
  // Saves comparing shapes.
  std::map<const GangShape*, ShapeRooms*> rooms_by_address_;
};

}  // namespace muster::kueue
