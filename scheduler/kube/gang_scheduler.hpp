#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "scheduler/core/equivalence_queue.hpp"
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
  GangScheduler(Cluster& cluster, SchedulerId id);

  [[nodiscard]] Millis next_cycle(Millis now) const override;
  void run_cycle(Cycle& cycle) override;

 protected:
  struct AttemptResult {
    // Empty only if no pod is left pending.
    Refusal why;
    // The group's bucket is requeued behind all groups that were queued before now.
    bool moves_to_back = false;
  };

  // Requires: the group has pending pods, and at least its minimum exist.
  virtual AttemptResult attempt(GroupId group, Cycle& cycle) = 0;
  // Called for each group that was created, changed or removed.
  virtual void on_group_changed(GroupId /*group*/) {}
  // Whether earlier attempts could give the group a different result from otherwise equivalent
  // groups.
  [[nodiscard]] virtual bool has_history(GroupId /*group*/) const { return false; }
  [[nodiscard]] virtual Millis queued_at(GroupId group) const {
    return (*cluster_)[group].age.created;
  }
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

    bool operator<(const Signature& other) const {
      return std::tie(only, spec, class_counts) <
             std::tie(other.only, other.spec, other.class_counts);
    }
  };

  // The time, and the numbers of bindings, pods and nodes. If none of these has changed, only
  // nominations have moved.
  using ProgressMark = std::tuple<Millis, std::uint64_t, std::size_t, std::size_t>;

  struct Entry {
    std::optional<EquivalenceQueue<Signature>::Position> position;
    // The Pod::sequence of the group's first pending pod.
    std::uint64_t sequence = 0;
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
  [[nodiscard]] bool goes_before(PodId pod, const EquivalenceQueue<Signature>::Head& head) const;
  void serve(GroupId group, Cycle& cycle);
  AttemptResult attempt_unless_livelocked(GroupId group, Cycle& cycle);

  Cluster* cluster_;
  SchedulerId id_;
  KubeScheduler singles_;
  EquivalenceQueue<Signature> buckets_;
  IdVector<GroupId, Entry> entries_;
  std::uint64_t room_revision_seen_ = 0;
};

}  // namespace muster::kube
