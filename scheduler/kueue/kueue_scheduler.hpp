#pragma once

#include <optional>
#include <set>
#include <vector>

#include "scheduler/alarms.hpp"
#include "scheduler/kueue/cycle_order.hpp"
#include "scheduler/lines.hpp"
#include "scheduler/scheduler.hpp"

namespace muster::kueue {

// Kueue admits whole jobs on quota, and looks at no node: kube-scheduler then places their pods, or
// fails to. A group's phase is Pending until it is admitted, Inqueue until its pods are ready, then
// Running, and Unknown while they are ready no longer.
class KueueScheduler final : public Scheduler {
 public:
  KueueScheduler(Cluster& cluster, SchedulerId id);

  [[nodiscard]] Millis next_turn(Millis now) const override;
  [[nodiscard]] Millis next_alarm() const override { return alarms_.next(); }
  [[nodiscard]] std::vector<GroupId> overdue(Millis now) const override { return alarms_.due(now); }
  void take_turn(Turn& turn) override;

 private:
  using Member = QuotaTree::Member;
  // By spec and surplus.
  using Line = Lines<std::pair<GroupSpecId, int>>;

  struct Waiting {
    Line lines;
    // It stays first until it is admitted or refused, so that its victims cannot come back first.
    GroupId preemptor = kNo<GroupId>;
  };

  struct Entry {
    Member queue = 0;
    std::optional<Line::Place> place;
    bool unready = false;
  };

  void take_placed_for_ready();
  void file(GroupId group, Turn& turn);
  void stand_in_line(GroupId group, Turn& turn);
  void watch_readiness(GroupId group);
  void wake_cohort_of(Member queue);
  void ring_alarms(Turn& turn);
  void time_out(GroupId group, Turn& turn);
  void evict(GroupId group, Lease lease, Recall recall, Turn& turn);

  // Returns whether another could differ.
  bool cycle(Turn& turn);
  void nominate_heads();
  bool process(const Nominee& nominee, Turn& turn);
  bool set_aside(const Nominee& nominee, Turn& turn);
  [[nodiscard]] bool still_fits(const Nominee& nominee);
  void preempt_for(const Nominee& nominee, Turn& turn);
  void set_apart(Member queue, Usage usage);

  Cluster* cluster_;
  SchedulerId id_;
  Books books_;
  const KueueConfig* config_;
  std::vector<Waiting> queues_;
  // Those with waiting workloads, and the roots of the cohorts in which something has changed.
  std::set<Member> busy_;
  std::vector<char> stirred_;
  IdVector<GroupId, Entry> entries_;
  Alarms alarms_;
  int unready_ = 0;
  // A turn ends with its first eviction, so that the job's pods go before anything else happens.
  bool interrupted_ = false;

  std::vector<Nominee> nominees_;
  // Quota that counts as used until the cycle ends.
  std::vector<std::pair<Member, Usage>> set_apart_;
};

// By class, the dumped pods that Kueue still gates.
[[nodiscard]] std::map<ClassId, int> unmarked_pods(const Cluster& cluster, SchedulerId id);

}  // namespace muster::kueue
