#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include <map>
#include "scheduler/kube/gang_attempt.hpp"
#include "scheduler/kube/kube_scheduler.hpp"

namespace muster::kube {

// kube-scheduler watches no pod that has finished, so those do not count.
[[nodiscard]] inline bool has_too_few_pods(const Group& group, const GroupSpec& spec) {
  return std::ssize(group.pods) < spec.min_member;
}

// kube-scheduler with gangs in its queue, among the single pods. The subclass decides what an
// attempt to schedule a gang does.
class GangScheduler : public Scheduler {
 public:
  // `order` is that of the refused pods that are in no gang.
  GangScheduler(Cluster& cluster, SchedulerId id,
                SchedulingQueue::Order order = SchedulingQueue::Order::kLastAttempt);

  [[nodiscard]] Millis next_cycle(Millis now) const override;
  void run_cycle(Cycle& cycle) override;

 protected:
  struct AttemptResult {
    // Empty only if no pod is left pending.
    Refusal why;
    SchedulingQueue::Order order = SchedulingQueue::Order::kLastAttempt;
  };

  // Requires: the group has pending pods, and at least its minimum exist.
  virtual AttemptResult attempt(GroupId group, Cycle& cycle) = 0;
  // Called for each group that was created, changed or removed.
  virtual void on_group_changed(GroupId /*group*/) {}
  // Whether earlier attempts could give the group a different result from otherwise equivalent
  // groups.
  [[nodiscard]] virtual bool has_history(GroupId /*group*/) const { return false; }
  // The time by which a group that enters the queue at `now` is ordered.
  [[nodiscard]] virtual Millis queued_at(GroupId /*group*/, Millis now) const { return now; }
  virtual void fire_timers(Cycle& /*cycle*/) {}
  // Called for each pod that is bound while others have nominations.
  virtual void on_pod_bound(PodId /*pod*/, Cycle& /*cycle*/) {}

  [[nodiscard]] Cluster& cluster() const { return *cluster_; }
  [[nodiscard]] Placer& placer() { return singles_.placer(); }
  [[nodiscard]] GangAttempt begin_attempt(GroupId group, Millis now);
  [[nodiscard]] bool is_mine(GroupId group) const;
  void bind(GangAttempt& gang, GroupId group, Cycle& cycle);
  void release(GangAttempt& gang, GroupId group, Cycle& cycle);
  // Removes the group from the queue, and adds it again if it has pods to schedule.
  void requeue(GroupId group, Cycle& cycle);

 private:
  // Groups with equal signatures get the same result from an attempt.
  struct Signature {
    // Set only for a group that is equivalent to no other.
    GroupId only;
    GroupSpecId spec;
    ClassCounts class_counts;

    bool operator==(const Signature&) const = default;
    bool operator<(const Signature& other) const {
      return std::tie(only, spec, class_counts) <
             std::tie(other.only, other.spec, other.class_counts);
    }
  };

  // The time, and the numbers of bindings, pods and nodes. If none of these has changed, only
  // nominations have moved.
  using ProgressMark = std::tuple<Millis, std::uint64_t, std::size_t, std::size_t>;

  struct SharedClass {
    SchedulingQueue::EquivalenceId id{};
    int groups = 0;
    // Of the last refusal of one of the groups.
    AttemptResult result;
  };
  using SharedClasses = std::map<Signature, SharedClass>;

  struct Entry {
    // Set while the group is in the queue.
    std::optional<SharedClasses::iterator> equivalence;
    std::uint64_t group_sequence = 0;
    // Before this time, an attempt that fails evicts nobody.
    Millis may_evict_in_vain_from = 0;
    // When the group last evicted pods, and the sequence of the newest pod at its first eviction in
    // that instant.
    Millis evicted_at = kNever;
    std::uint64_t last_victim = 0;
    // `moves` counts the attempts that moved nominations with no other progress, and `result` is
    // that of the last attempt.
    ProgressMark progress;
    int moves = 0;
    AttemptResult result;
  };

  void read_inbox(Cycle& cycle);
  [[nodiscard]] Signature signature_of(GroupId group) const;
  [[nodiscard]] bool is_queued_as_it_stands(GroupId group) const;
  void leave_class(GroupId group);
  void serve(GroupId group, Cycle& cycle);
  void refuse(GroupId group, AttemptResult result, Cycle& cycle);
  AttemptResult attempt_unless_livelocked(GroupId group, Cycle& cycle);

  Cluster* cluster_;
  SchedulerId id_;
  KubeScheduler singles_;
  SharedClasses classes_;
  IdVector<GroupId, Entry> entries_;
};

}  // namespace muster::kube
