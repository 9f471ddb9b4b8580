#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "scheduler/core/lines.hpp"
#include "scheduler/kube/gang_attempt.hpp"
#include "scheduler/kube/kube_scheduler.hpp"

namespace muster::kube {

// kube-scheduler watches no pod that has finished, so those do not count.
[[nodiscard]] inline bool has_too_few_pods(const Group& group, const GroupSpec& spec) {
  return std::ssize(group.pods) < spec.min_member;
}

// kube-scheduler with gangs in its queue, among the single pods. What becomes of a gang that is
// tried is up to the subclass.
class GangScheduler : public Scheduler {
 public:
  GangScheduler(Cluster& cluster, SchedulerId id);

  [[nodiscard]] Millis next_cycle(Millis now) const override;
  void run_cycle(Cycle& cycle) override;

 protected:
  struct Answer {
    // Nothing only if no pod is left pending.
    Refusal why;
    // Its line goes behind all that are older than this moment.
    bool moves_to_back = false;
  };

  // Requires: the group has pending pods, and at least its minimum exist.
  virtual Answer attempt(GroupId group, Cycle& cycle) = 0;
  // Called for each group that came, changed or went.
  virtual void hear_of(GroupId /*group*/) {}
  // Whether its own past could get it another answer than groups that look like it.
  [[nodiscard]] virtual bool has_history(GroupId /*group*/) const { return false; }
  [[nodiscard]] virtual Millis queued_at(GroupId group) const {
    return (*cluster_)[group].age.created;
  }
  virtual void fire_timers(Cycle& /*cycle*/) {}
  // Called for each pod that is bound while others have nominations.
  virtual void hear_of_binding(PodId /*pod*/, Cycle& /*cycle*/) {}

  [[nodiscard]] Cluster& cluster() const { return *cluster_; }
  [[nodiscard]] Placer& placer() { return singles_.placer(); }
  [[nodiscard]] GangAttempt begin_attempt(GroupId group, Millis now);
  [[nodiscard]] bool is_mine(GroupId group) const;
  void bind(GangAttempt& gang, GroupId group, Cycle& cycle);
  void release(GangAttempt& gang, GroupId group, Cycle& cycle);
  // Puts the group where it now belongs.
  void file(GroupId group, Cycle& cycle);

 private:
  struct Signature {
    // kNo unless it stands alone.
    GroupId only;
    GroupSpecId spec;
    ClassCounts class_counts;

    bool operator<(const Signature& other) const {
      return std::tie(only, spec, class_counts) <
             std::tie(other.only, other.spec, other.class_counts);
    }
  };

  // The time, and the numbers of bindings, pods and nodes: what changes with more than a
  // nomination.
  using Situation = std::tuple<Millis, std::uint64_t, std::size_t, std::size_t>;

  struct Entry {
    std::optional<Lines<Signature>::Place> place;
    // Of its first pending pod.
    std::uint64_t sequence = 0;
    Millis may_evict_in_vain_from = 0;
    // The last instant in which it evicted, and the sequence of the latest pod when it began to.
    Millis evicted_at = kNever;
    std::uint64_t last_victim = 0;
    // How many attempts have moved its nominations in one situation, and the last one's answer.
    Situation situation;
    int moves = 0;
    Answer answer;
  };

  void read_inbox(Cycle& cycle);
  [[nodiscard]] Signature signature_of(GroupId group) const;
  [[nodiscard]] bool goes_before(PodId pod, const Lines<Signature>::Head& head) const;
  void serve(GroupId group, Cycle& cycle);
  Answer attempt_unless_circling(GroupId group, Cycle& cycle);

  Cluster* cluster_;
  SchedulerId id_;
  KubeScheduler singles_;
  Lines<Signature> lines_;
  IdVector<GroupId, Entry> entries_;
  std::uint64_t room_revision_seen_ = 0;
};

}  // namespace muster::kube
