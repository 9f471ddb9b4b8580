#pragma once

#include <map>
#include <optional>

#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/kube/placement/kube_policy.hpp"

namespace muster::fifo {

// The group's pending pods, the largest first so that small ones cannot take the only room for it.
[[nodiscard]] std::vector<PodId> pods_to_place(const Cluster& cluster, GroupId group);

// Whether the gang has not started and has too few pods to start. Such a gang must not block the
// queue, because later jobs may hold the ResourceQuota that its missing pods need.
[[nodiscard]] bool is_incomplete(const Cluster& cluster, GroupId group);

// An ideal baseline: whole gangs, strictly in order of arrival, with no delay. Nothing overtakes a
// gang that lacks the nodes for its minimum. Nodes are chosen as kube-scheduler would.
class FifoScheduler final : public Scheduler {
 public:
  FifoScheduler(Cluster& cluster, SchedulerId id);

  [[nodiscard]] Millis next_cycle(Millis now) const override;
  void run_cycle(Cycle& cycle) override;

 private:
  void read_inbox();
  // Binds as many pods as fit, provided that this reaches the gang's minimum or places all its
  // pods. Returns whether it did.
  bool serve(GroupId group, Cycle& cycle);

  Cluster* cluster_;
  SchedulerId id_;
  kube::KubePolicy policy_;
  NodeChooser chooser_;
  // The groups with pending pods, by arrival.
  std::map<std::uint64_t, GroupId> queue_;
  IdVector<GroupId, std::optional<std::uint64_t>> queue_keys_;
  std::uint64_t revision_seen_ = 0;
};

}  // namespace muster::fifo
