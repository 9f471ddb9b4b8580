#pragma once

#include <set>

#include "scheduler/core/timers.hpp"
#include "scheduler/coscheduling/config.hpp"
#include "scheduler/kube/gang_scheduler.hpp"

namespace muster::coscheduling {

// kube-scheduler with the Coscheduling plugin. A pod that waits at Permit is nominated to its node.
class CoschedulingScheduler final : public kube::GangScheduler {
 public:
  // The plugin sorts the queue by arrival, except that a gang which it rejects goes to the back.
  CoschedulingScheduler(Cluster& state, SchedulerId id)
      : GangScheduler(state, id, Order::kArrival) {}

  [[nodiscard]] Millis next_timer() const override {
    return std::min(permits_.next(), backoffs_.next());
  }

 private:
  using Order = kube::SchedulingQueue::Order;

  // What the plugin remembers of a group's earlier attempts.
  struct History {
    std::uint64_t group_sequence = 0;
    std::optional<Millis> failed_at;
    // PreFilter does not test minResources again until this time.
    std::optional<Millis> passed_until;
    std::uint64_t rejected_at_room_revision = 0;
  };

  AttemptResult attempt(GroupId group, Cycle& cycle) override;
  void on_group_changed(GroupId group) override;
  [[nodiscard]] bool has_history(GroupId group) const override;
  [[nodiscard]] Millis queued_at(GroupId group, Millis now) const override;
  void fire_timers(Cycle& cycle) override;
  void on_pod_bound(PodId pod, Cycle& cycle) override;

  [[nodiscard]] const CoschedulingConfig& config() const {
    return cluster().catalog().settings().plugins.get<CoschedulingConfig>();
  }
  [[nodiscard]] Refusal pre_filter(GroupId group, Millis now);
  AttemptResult wait_at_permit(kube::GangAttempt& gang, GroupId group, Cycle& cycle);
  AttemptResult reject(Refusal why, GroupId group, const Cycle& cycle);
  void stop_waiting(GroupId group);
  // The Unreserve step: when one pod is rejected at Permit, its whole group loses its nodes and
  // goes to the back of the queue.
  void unreserve(GroupId group, Cycle& cycle);

  IdVector<GroupId, History> histories_;
  // The groups that have nominated pods, and the timeouts of those that wait at Permit.
  std::set<GroupId> waiting_;
  Timers permits_;
  Timers backoffs_;
};

// What PreFilter compares with `minResources`: the free resources of all nodes, whatever their
// taints, plus those that the group's pods already hold.
[[nodiscard]] Amounts room_for(GroupId group, const Cluster& cluster);

}  // namespace muster::coscheduling
