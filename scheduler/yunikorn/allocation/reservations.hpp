#pragma once

#include <optional>
#include <vector>

#include "scheduler/core/state/cluster.hpp"

namespace muster::yunikorn {

// The nodes that are kept for a pod that fits nowhere yet. No other pod of YuniKorn's goes there,
// but other schedulers and the autoscalers know nothing of it.
class Reservations {
 public:
  explicit Reservations(Cluster& cluster) : cluster_(&cluster) {}

  [[nodiscard]] bool is_reserved(NodeId node) const {
    return index_of(node) < holders_.size() && holders_[node].has_value();
  }
  // Requires: it is reserved.
  [[nodiscard]] PodRef holder_of(NodeId node) const { return holders_[node]->pod; }
  [[nodiscard]] GroupId group_of(NodeId node) const { return holders_[node]->group; }
  // kNo if it has none.
  [[nodiscard]] NodeId node_of(PodId pod) const;

  // In place of any that the pod has.
  void reserve(NodeId node, PodId pod);
  void release(NodeId node);
  // Releases those whose pods are pending no longer.
  void tidy(GroupId group);

  // The reserved nodes that have changed since it was last called.
  [[nodiscard]] std::vector<NodeId> changed();
  // Whether a node was released since it was last called.
  [[nodiscard]] bool take_news() { return std::exchange(released_, false); }
  [[nodiscard]] bool empty() const { return count_ == 0; }

 private:
  struct Holder {
    PodRef pod;
    GroupId group;
  };

  Cluster* cluster_;
  IdVector<NodeId, std::optional<Holder>> holders_;
  IdVector<PodId, std::optional<NodeId>> nodes_;
  // May list nodes that have since been released.
  IdVector<GroupId, std::vector<NodeId>> by_group_;
  ChangeLog::Position seen_ = ChangeLog::kStart;
  int count_ = 0;
  bool released_ = false;
};

}  // namespace muster::yunikorn
