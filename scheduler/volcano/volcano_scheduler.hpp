#pragma once

#include <set>
#include <vector>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/volcano/actions/allocate.hpp"
#include "scheduler/volcano/actions/backlog.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/session/queue_cache.hpp"
#include "scheduler/volcano/session/session.hpp"

namespace muster::volcano {

inline constexpr Millis kPeriod = kSecond;

// Volcano: runs the configured actions in order, once a second. A cycle is skipped if nothing has
// changed since the last.
class VolcanoScheduler final : public Scheduler {
 public:
  VolcanoScheduler(Cluster& cluster, SchedulerId id);

  [[nodiscard]] Millis next_cycle(Millis now) const override;
  void run_cycle(Cycle& cycle) override;
  [[nodiscard]] Refusal cause_of(Refusal why, GroupSpecId group) const override {
    if (why.reason != Reason::kQueueShare && why.reason != Reason::kQueueGate) return why;
    return session_.queues().cause_of(why, cluster_->catalog()[group].queue);
  }

 private:
  void perform(VolcanoConfig::Action action, Cycle& cycle);
  void read_inbox(Cycle& cycle);
  void update_backlogs(GroupId group, Cycle& cycle);
  void update_phases(const Cycle& cycle);

  Cluster* cluster_;
  SchedulerId id_;
  QueueCache cache_;
  Session session_;
  Allocate allocate_;
  Backlog to_enqueue_;
  Backlog to_allocate_;
  Backlog to_backfill_;
  // The groups that have changed since the cycle opened.
  std::vector<GroupId> changed_groups_;
  // How many of each group's pods this cycle has bound.
  IdVector<GroupId, int> binding_;
  // When waiting groups become overdue under the sla plugin.
  std::set<Millis> timers_;
  // Whether an earlier action of the cycle can make equivalent groups differ before allocate runs,
  // and before backfill runs.
  bool allocate_comes_late_;
  bool backfill_comes_late_;
  Millis last_cycle_ = -kPeriod;
  // The cluster's revision as the last cycle opened, and as it closed.
  std::uint64_t revision_seen_ = 0;
  std::uint64_t revision_at_close_ = 0;
  int cycles_of_nominations_alone_ = 0;
};

}  // namespace muster::volcano
