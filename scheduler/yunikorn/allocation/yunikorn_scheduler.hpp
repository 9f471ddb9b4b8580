#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/yunikorn/allocation/asks.hpp"
#include "scheduler/yunikorn/allocation/node_policies.hpp"
#include "scheduler/yunikorn/allocation/placeholders.hpp"
#include "scheduler/yunikorn/allocation/shim.hpp"
#include "scheduler/yunikorn/preemption/preemptor.hpp"

namespace muster::yunikorn {

// YuniKorn: one pod at a time, from the queue that is furthest behind. Every job is an application,
// and a gang's placeholders are pods like any other, so a part of a gang holds room too.
//
// The order in which delays run out decides much. So a dry run has a clock of its own, which skips
// from one delay to the next.
class YuniKornScheduler final : public Scheduler {
 public:
  YuniKornScheduler(Cluster& cluster, SchedulerId id);

  [[nodiscard]] Millis next_cycle(Millis now) const override;
  [[nodiscard]] Millis next_timer() const override;
  [[nodiscard]] std::vector<GroupId> overdue(Millis now) const override {
    return placeholders_.timers().due(now);
  }
  void run_cycle(Cycle& cycle) override;

 private:
  [[nodiscard]] bool has_unread_changes() const;
  // The next timer that is no timeout.
  [[nodiscard]] Millis next_delay() const;
  // For a dry run. Returns whether there is more to do in this cycle.
  bool skip_to_next_delay();
  void run_pass(Cycle& cycle);
  void save();

  void read_inbox(Cycle& cycle);
  void sync_application(GroupId group, Cycle& cycle);
  void refresh(GroupId group, Cycle& cycle);
  void retry_asks();

  void serve_reserved_nodes(Cycle& cycle);
  // Returns whether it dropped any.
  bool drop_expired_reservations(Cycle& cycle);
  void serve(const Asks::Turn& turn, Cycle& cycle);
  // Ends the turn and returns true, if nothing can come of it.
  bool refuse_if_vain(const Asks::Turn& turn, Cycle& cycle);
  void refuse_vain_turns(Cycle& cycle);
  void bind(PodId pod, NodeId node, Cycle& cycle);
  [[nodiscard]] bool may_reserve(const Asks::Turn& turn);
  [[nodiscard]] std::optional<NodeId> node_to_reserve(ClassId cls);
  [[nodiscard]] Millis may_reserve_from(PodId pod) const;
  void reserve(PodId pod, NodeId node, Millis cancellable_at);
  void try_to_preempt(const Asks::Turn& turn, Cycle& cycle);
  void begin(GroupId group);
  [[nodiscard]] Refusal why_no_node(ClassId cls);

  Cluster* cluster_;
  SchedulerId id_;
  Applications applications_{*cluster_};
  Shim shim_{*cluster_, applications_};
  QueueCache cache_{*cluster_};
  Reservations reservations_{*cluster_};
  NodeSorting sorting_{*cluster_, reservations_};
  NodeChooser chooser_{*cluster_, sorting_};
  NodeToReserve tightness_{*cluster_, reservations_, sorting_};
  EligibilityTable schedulable_{cluster_->nodes(), EligibilityTable::Constraints::kIgnored};
  NodeIndex tightest_{*cluster_, tightness_, schedulable_};
  ReservedRoom reserved_room_{*cluster_, reservations_};
  NodeChooser reserved_room_chooser_{*cluster_, reserved_room_};
  Placeholders placeholders_{*cluster_, applications_, cache_, chooser_};
  Preemptor preemptor_{*cluster_, cache_, chooser_, reservations_};
  Asks asks_{*cluster_, applications_, cache_, reservations_};

  Millis now_ = 0;
  std::vector<GroupId> changed_groups_;
  std::uint64_t room_revision_seen_ = 0;
  // When a pod is next old enough to reserve a node, and when a reservation next expires.
  Millis retry_at_ = kNever;
  Millis expiry_at_ = kNever;
  // The classes that reserve nothing, as they cannot use the node that they would choose.
  std::set<ClassId> unable_to_reserve_;
  // A cycle stops at its first eviction, so that the evicted pods are deleted before anything else
  // happens.
  bool interrupted_ = false;
};

}  // namespace muster::yunikorn
