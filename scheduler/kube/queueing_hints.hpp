#pragma once

#include <optional>
#include "scheduler/kube/placement/placer.hpp"

namespace muster::kube {

// Tells which unschedulable pods the latest changes to the cluster wake. A pod that is not woken
// makes no attempt, and so keeps its place in the queue and its short back-off.
class QueueingHints {
 public:
  QueueingHints(const Cluster& cluster, Placer& placer) : cluster_(&cluster), placer_(&placer) {}

  [[nodiscard]] bool has_news() const { return cluster_->room_revision() != revision_read_; }
  // Reads what has changed since the last call. The other functions answer for those changes.
  void read_news(Millis now);

  [[nodiscard]] bool nodes_changed() const { return nodes_changed_; }
  // How many of the woken pods are tried, in vain, before the news can help them. They then go
  // behind the rest.
  [[nodiscard]] int early_attempts() const;
  // Requires: the pod has never been nominated.
  [[nodiscard]] bool wakes(PodId pod);

 private:
  // Whether a class may use any node, as of a position of NodeTable::last_change_of_kind.
  struct Answer {
    std::optional<ChangeLog::Position> as_of;
    bool has_eligible_node = false;
  };

  [[nodiscard]] bool has_eligible_node(ClassId cls);

  const Cluster* cluster_;
  Placer* placer_;
  std::uint64_t revision_read_ = 0;
  ChangeLog::Position nodes_read_ = ChangeLog::kStart;
  bool room_freed_ = false;
  // When room was last freed, and how often in that instant.
  Millis freed_at_ = kNever;
  int frees_in_instant_ = 0;
  bool node_registered_ = false;
  std::size_t node_count_ = 0;
  bool node_added_ = false;
  bool nodes_changed_ = false;
  IdVector<ClassId, Answer> answers_;
};

}  // namespace muster::kube
