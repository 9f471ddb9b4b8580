#pragma once

#include <optional>
#include <vector>

#include "scheduler/core/state/cluster.hpp"

namespace muster::yunikorn {

// The nodes that are reserved for pods that fit nowhere yet. YuniKorn places no other pod there,
// but other schedulers and the autoscalers do not see reservations.
class Reservations {
 public:
  explicit Reservations(Cluster& cluster) : cluster_(&cluster) {}

  [[nodiscard]] bool is_reserved(NodeId node) const {
    return index_of(node) < holders_.size() && holders_[node].has_value();
  }
  // Requires: the node is reserved.
  [[nodiscard]] PodRef holder_of(NodeId node) const { return holders_[node]->pod; }
  [[nodiscard]] GroupId group_of(NodeId node) const { return holders_[node]->group; }
  // kNo if the pod has no reservation.
  [[nodiscard]] NodeId node_of(PodId pod) const;

  // Replaces any reservation that the pod has.
  void reserve(NodeId node, PodId pod);
  void release(NodeId node);
  // Releases the group's reservations whose pods are no longer pending.
  void release_stale(GroupId group);

  // The reserved nodes that have changed since the last call.
  [[nodiscard]] std::vector<NodeId> changed();
  // Whether a node was released since the last call.
  [[nodiscard]] bool take_released() { return std::exchange(released_, false); }
  [[nodiscard]] bool empty() const { return count_ == 0; }

 private:
  struct Reservation {
    PodRef pod;
    GroupId group;
  };

  Cluster* cluster_;
  IdVector<NodeId, std::optional<Reservation>> holders_;
  IdVector<PodId, std::optional<NodeId>> nodes_;
  // May list nodes that have since been released.
  IdVector<GroupId, std::vector<NodeId>> by_group_;
  ChangeLog::Position seen_ = ChangeLog::kStart;
  int count_ = 0;
  bool released_ = false;
};

}  // namespace muster::yunikorn
