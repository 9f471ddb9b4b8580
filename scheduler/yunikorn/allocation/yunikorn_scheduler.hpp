#pragma once

#include <map>
#include <utility>
#include <vector>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/yunikorn/allocation/asks.hpp"
#include "scheduler/yunikorn/allocation/node_policies.hpp"
#include "scheduler/yunikorn/allocation/placeholders.hpp"
#include "scheduler/yunikorn/allocation/queue_preemptor.hpp"

namespace muster::yunikorn {

// YuniKorn: one pod at a time, from the queue that is furthest behind. Every job is an application,
// and a gang's placeholders are pods like any other, so a part of a gang holds room too.
class YuniKornScheduler final : public Scheduler {
 public:
  YuniKornScheduler(Cluster& cluster, SchedulerId id);

  [[nodiscard]] Millis next_cycle(Millis now) const override;
  [[nodiscard]] Millis next_timer() const override {
    return std::min(placeholders_.timers().next(), asks_.empty() ? kNever : retry_at_);
  }
  [[nodiscard]] std::vector<GroupId> overdue(Millis now) const override {
    return placeholders_.timers().due(now);
  }
  void run_cycle(Cycle& cycle) override;

  [[nodiscard]] const Reservations& reservations() const { return reservations_; }

 private:
  // The last failed search for victims for one class in one leaf queue.
  struct Search {
    Millis again_at = 0;
    std::uint64_t revision = 0;
  };

  void read_inbox(Cycle& cycle);
  void sync_application(GroupId group, Cycle& cycle);
  void refresh(GroupId group, Cycle& cycle);
  void serve_reserved_nodes(Cycle& cycle);
  void serve(const Asks::Ask& ask, Cycle& cycle);
  void bind(PodId pod, NodeId node, Cycle& cycle);
  bool preempt(const Asks::Ask& ask, Cycle& cycle);
  bool reserve(const Asks::Ask& ask, const Cycle& cycle);
  [[nodiscard]] Refusal why_no_node(ClassId cls);
  // Whether `time` has been reached. If not, the unschedulable asks are tried again then.
  bool is_due(Millis time, const Cycle& cycle);

  Cluster* cluster_;
  SchedulerId id_;
  QueueCache cache_;
  Reservations reservations_;
  NodeSorting sorting_;
  NodeChooser chooser_;
  NodeToReserve node_to_reserve_;
  NodeChooser reservation_chooser_;
  ReservedRoom reserved_room_;
  NodeChooser reserved_room_chooser_;
  Placeholders placeholders_;
  QueuePreemptor preemptor_;
  Asks asks_;

  std::vector<GroupId> changed_groups_;
  std::map<std::pair<std::size_t, ClassId>, Search> searches_;
  std::uint64_t room_revision_seen_ = 0;
  Millis retry_at_ = kNever;
  // A cycle stops at its first eviction, so that the evicted pods are deleted before anything else
  // happens.
  bool interrupted_ = false;
};

// By class, the pending pods that YuniKorn does not mark Unschedulable: those that wait for
// placeholders, and those for which their queue has no room.
[[nodiscard]] std::map<ClassId, int> unmarked_pods(const Cluster& cluster, SchedulerId id);

}  // namespace muster::yunikorn
