#pragma once

#include <map>
#include <utility>
#include <vector>

#include "scheduler/scheduler.hpp"
#include "scheduler/yunikorn/asks.hpp"
#include "scheduler/yunikorn/guarantees.hpp"
#include "scheduler/yunikorn/node_policies.hpp"
#include "scheduler/yunikorn/placeholders.hpp"

namespace muster::yunikorn {

// YuniKorn: one pod at a time, from the queue that is furthest behind. Every job is an application,
// and a gang's placeholders are pods like any other, so a part of a gang holds room too.
class YuniKornScheduler final : public Scheduler {
 public:
  YuniKornScheduler(Cluster& cluster, SchedulerId id);

  [[nodiscard]] Millis next_turn(Millis now) const override;
  [[nodiscard]] Millis next_alarm() const override {
    return std::min(placeholders_.alarms().next(), asks_.empty() ? kNever : wake_at_);
  }
  [[nodiscard]] std::vector<GroupId> overdue(Millis now) const override {
    return placeholders_.alarms().due(now);
  }
  void take_turn(Turn& turn) override;

  [[nodiscard]] const Reservations& reservations() const { return reservations_; }

 private:
  // The last vain search for victims on behalf of one class in one leaf.
  struct Search {
    Millis again_at = 0;
    std::uint64_t revision = 0;
  };

  void read_inbox(Turn& turn);
  void review(GroupId group, Turn& turn);
  void file(GroupId group, Turn& turn);
  void serve_reserved_nodes(Turn& turn);
  void serve(const Asks::Ask& ask, Turn& turn);
  void bind(PodId pod, NodeId node, Turn& turn);
  bool preempt(const Asks::Ask& ask, Turn& turn);
  bool reserve(const Asks::Ask& ask, const Turn& turn);
  [[nodiscard]] Refusal why_no_node(ClassId cls);
  // If that time is still to come, the waiting pods are tried again then.
  bool has_come(Millis time, const Turn& turn);

  Cluster* cluster_;
  SchedulerId id_;
  QueueBooks books_;
  Reservations reservations_;
  NodeSorting sorting_;
  NodeChooser chooser_;
  NodeToReserve sparing_;
  NodeChooser reserver_;
  ReservedRoom reserved_room_;
  NodeChooser onlooker_;
  Placeholders placeholders_;
  Guarantees guarantees_;
  Asks asks_;

  std::vector<GroupId> heard_of_;
  std::map<std::pair<std::size_t, ClassId>, Search> searches_;
  std::uint64_t relief_seen_ = 0;
  Millis wake_at_ = kNever;
  // A turn ends when a job is struck, so that its pods go before anything else happens.
  bool interrupted_ = false;
};

// By class, the pending pods that YuniKorn does not mark Unschedulable: those that wait for
// placeholders, and those for which their queue has no room.
[[nodiscard]] std::map<ClassId, int> unmarked_pods(const Cluster& cluster, SchedulerId id);

}  // namespace muster::yunikorn
