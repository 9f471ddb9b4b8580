#pragma once

#include <compare>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "scheduler/yunikorn/details.hpp"

namespace muster::yunikorn {

// How long a pod waits before it reserves a node.
inline constexpr Millis kReservationDelay = 2 * kSecond;
// The core adds its timeout of an hour twice, wherever it tests the age of a reservation.
inline constexpr Millis kReservationTimeout = 2 * kHour;

// A leaf queue and a class of pod. Asks that share both have the same headroom and victims.
struct AskKind {
  std::size_t leaf;
  ClassId cls;

  auto operator<=>(const AskKind&) const = default;
};

// The nodes that are reserved for pods that fit nowhere yet. YuniKorn places no other pod there,
// but other schedulers and the autoscalers do not see reservations.
class Reservations {
 public:
  // The nodes that are reserved for one kind of ask.
  struct Nodes {
    std::set<std::pair<Millis, NodeId>> by_age;
    // As of the last catch_up.
    std::set<NodeId> with_room;
  };

  explicit Reservations(Cluster& cluster) : cluster_(&cluster) {}

  [[nodiscard]] bool is_reserved(NodeId node) const {
    return index_of(node) < entries_.size() && entries_[node].has_value();
  }
  // These three require that the node is reserved.
  [[nodiscard]] const Reservation& operator[](NodeId node) const {
    return entries_[node]->reservation;
  }
  [[nodiscard]] GroupId group_of(NodeId node) const { return entries_[node]->group; }
  [[nodiscard]] AskKind kind_of(NodeId node) const { return entries_[node]->kind; }
  // kNo if the pod has no reservation.
  [[nodiscard]] NodeId node_of(PodId pod) const;
  [[nodiscard]] std::vector<Reservation> of(GroupId group) const;
  [[nodiscard]] const std::map<AskKind, Nodes>& by_kind() const { return by_kind_; }
  [[nodiscard]] bool empty() const { return by_kind_.empty(); }

  // Replaces any reservation that the pod has. Requires: no other pod has reserved the node.
  void reserve(const Reservation& reservation);
  // Makes again those of an application's saved reservations that can still hold.
  void restore(const ApplicationState& state);
  void release(NodeId node);
  // Releases the group's reservations whose pods are no longer pending.
  void release_stale(GroupId group);
  // Finds the reserved nodes that have room for their pods, and releases those that have gone.
  // Returns the groups that have lost a reservation in this way.
  [[nodiscard]] std::vector<GroupId> catch_up();

  // Whether a node was released since the last call.
  [[nodiscard]] bool take_released() { return std::exchange(released_, false); }
  // The groups whose reservations have changed since the last call.
  [[nodiscard]] std::set<GroupId> take_changed() { return std::exchange(changed_, {}); }

 private:
  struct Entry {
    Reservation reservation;
    GroupId group;
    AskKind kind;
  };

  [[nodiscard]] bool could_hold(NodeId node, const PodClass& cls) const;

  Cluster* cluster_;
  IdVector<NodeId, std::optional<Entry>> entries_;
  IdVector<PodId, std::optional<NodeId>> nodes_;
  IdVector<GroupId, std::vector<NodeId>> by_group_;
  std::map<AskKind, Nodes> by_kind_;
  std::set<GroupId> changed_;
  ChangeLog::Position seen_ = ChangeLog::kStart;
  bool released_ = false;
};

}  // namespace muster::yunikorn
