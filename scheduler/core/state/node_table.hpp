#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "models/kube/node.hpp"
#include "scheduler/core/state/catalog.hpp"
#include "scheduler/core/state/change_log.hpp"

namespace muster {

// Below this, a percentage that is worked out in doubles truncates to the true value.
inline constexpr std::int64_t kMostForDoubles = std::int64_t{1} << 46;

// All that the usual scores read of a node, in one cache line. Doubles hold these amounts exactly.
struct alignas(kCacheLine) NodeLoad {
  struct ResourceLoad {
    // At least 1, so that any node can be scored.
    double allocatable = 1;
    double requested = 0;
    // The sum of PodClass::scored_cpu or scored_memory.
    double scored = 0;
  };

  // For kCpu and kMemory.
  std::array<ResourceLoad, 2> of;
  double pods_free = 0;
  // The node has both CPU and memory, each below kMostForDoubles, so it can be scored in a batch.
  bool is_ordinary = false;
};

// The nodes and their room, with a column for each resource.
class NodeTable {
 public:
  // The kind of a slot that holds no node.
  static constexpr KindId kVacant{0};

  explicit NodeTable(const ResourceTable& resources);

  KindId intern(const NodeKind& kind);
  NodeId add(KindId kind, const Amounts& allocatable);
  void remove(NodeId node);
  void set_kind(NodeId node, KindId kind);

  // Adds one pod of `cls` to what the node carries. Returns the device of its share of a GPU.
  Devices::Slot charge(NodeId node, const PodClass& cls);
  void release(NodeId node, const PodClass& cls, Devices::Slot device);
  // Tells the indexes that something else about the node changed.
  void touch(NodeId node) { changes_.record(node, kind_of_[node]); }
  // Prefetches the node's records, ahead of `charge` or `release`.
  void prefetch(NodeId node) const {
    muster::prefetch(loads_[node]);
    muster::prefetch(requested_(index_of(node), kCpu));
    changes_.prefetch(node);
  }

  // Includes vacant slots.
  [[nodiscard]] auto slots() const { return kind_of_.ids(); }
  [[nodiscard]] std::size_t slot_count() const { return kind_of_.size(); }
  [[nodiscard]] std::size_t count() const { return kind_of_.in_use(); }
  [[nodiscard]] KindId kind_of(NodeId node) const { return kind_of_[node]; }
  // Order of creation, from 1. Unlike the NodeId it is never reused. It is 0 for a vacant slot.
  [[nodiscard]] std::uint64_t sequence_of(NodeId node) const { return sequences_[node]; }
  [[nodiscard]] const IdVector<KindId, NodeKind>& kinds() const { return kinds_; }
  [[nodiscard]] const ChangeLog& changes() const { return changes_; }
  // The position in the change log at which a node was last added, removed or given another kind.
  [[nodiscard]] ChangeLog::Position last_change_of_kind() const { return last_change_of_kind_; }
  // Visits the nodes that were added, removed or given another kind since `position`. Requires: the
  // log reaches `position`.
  template <typename Visit>
  void changes_of_kind_since(ChangeLog::Position position, Visit visit) const {
    for (const auto& [at, node] : changes_of_kind_ | std::views::reverse) {
      if (at < position) return;
      visit(node);
    }
  }

  [[nodiscard]] std::int64_t allocatable(NodeId node, ResourceId resource) const {
    return allocatable_(index_of(node), resource);
  }
  // Terminating pods still count.
  [[nodiscard]] std::int64_t requested(NodeId node, ResourceId resource) const {
    return requested_(index_of(node), resource);
  }
  [[nodiscard]] std::int64_t idle(NodeId node, ResourceId resource) const {
    return allocatable(node, resource) - requested(node, resource);
  }
  // The sum of PodClass::scored_cpu or scored_memory, for kCpu or kMemory.
  [[nodiscard]] std::int64_t scored(NodeId node, ResourceId resource) const {
    return static_cast<std::int64_t>(loads_[node].of[resource].scored);
  }
  [[nodiscard]] const NodeLoad& load(NodeId node) const { return loads_[node]; }

  [[nodiscard]] bool has_room(NodeId node, const PodClass& cls) const {
    bool room = true;
    for (const auto& [resource, amount] : cls.needs) room &= amount <= idle(node, resource);
    return room && (cls.gpu_share == 0 || devices_[node].has_room(cls.gpu_share));
  }
  // Whether the node has too little of one resource free, or no one GPU has room for the share.
  [[nodiscard]] bool lacks(NodeId node, const ResourceNeed& need) const {
    if (need.resource == gpu_share_ && !devices_[node].has_room(need.amount)) return true;
    return need.amount > idle(node, need.resource);
  }
  // Requires: the scenario has kGpuShareName.
  [[nodiscard]] const Devices& devices(NodeId node) const { return devices_[node]; }

  // Whether each claim that the pod shares is on this node, or is on none and has room here.
  [[nodiscard]] bool serves_shared_claims(NodeId node, const PodClass& cls) const;

  // Whether the node would have room for the pod if it were empty.
  [[nodiscard]] bool could_hold(NodeId node, const PodClass& cls) const {
    bool holds = true;
    for (const auto& [resource, amount] : cls.needs) holds &= amount <= allocatable(node, resource);
    return holds;
  }

  [[nodiscard]] const Amounts& total_allocatable() const { return total_allocatable_; }
  [[nodiscard]] const Amounts& total_requested() const { return total_requested_; }

 private:
  // Row-major, so that one node's amounts are adjacent: updates visit nodes in random order.
  using Columns = Eigen::Array<std::int64_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  void make_room_for(NodeId node);
  void count(NodeId node, const PodClass& cls, int sign);
  void count(NodeId node, const SharedClaim& claim, int sign);

  IdVector<KindId, NodeKind> kinds_;
  std::map<NodeKind, KindId> kind_ids_;
  Slots<NodeId, KindId> kind_of_;
  IdVector<NodeId, std::uint64_t> sequences_;
  std::uint64_t nodes_created_ = 0;
  Columns allocatable_;
  Columns requested_;
  IdVector<NodeId, NodeLoad> loads_;
  ResourceId gpu_share_;
  IdVector<NodeId, Devices> devices_;
  // By SharedClaim::id and node: the pods that use the claim there.
  std::map<std::pair<std::size_t, NodeId>, int> claim_users_;
  Amounts total_allocatable_;
  Amounts total_requested_;
  ChangeLog changes_;
  std::deque<std::pair<ChangeLog::Position, NodeId>> changes_of_kind_;
  ChangeLog::Position last_change_of_kind_ = ChangeLog::kStart;
};

}  // namespace muster
