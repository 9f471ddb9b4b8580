#pragma once

#include <array>
#include <optional>
#include <vector>

#include "scheduler/core/equivalence_queue.hpp"
#include "scheduler/yunikorn/allocation/queue_cache.hpp"
#include "scheduler/yunikorn/allocation/reservations.hpp"

namespace muster::yunikorn {

// YuniKorn's asks: the pending pods, ordered down the queue tree by priority and share, and then by
// application. Asks that have reserved a node come before all others.
class Asks {
 public:
  enum class ReservationState : std::uint8_t { kHasPreempted, kHasReserved, kPlain };

  // Asks of one leaf queue with equal signatures get the same result.
  struct Signature {
    ClassId cls;
    ReservationState state;
    // The ask's application does not yet count against maxapplications.
    bool is_first;

    auto operator<=>(const Signature&) const = default;
  };

  struct Ask {
    PodId pod;
    GroupId group;
    std::size_t leaf;
    Signature signature;
    EquivalenceQueue<Signature>::Position position;
  };

  Asks(const Cluster& cluster, SchedulerId id, const QueueCache& cache,
       const Reservations& reservations);

  // Rebuilds the application's asks. Returns why one of them is already known to be unschedulable,
  // if one is.
  Refusal refresh(GroupId group, Millis now);
  [[nodiscard]] std::optional<Ask> front();
  // Updates the order once the ask that front() gave is bound or has reserved a node.
  void settle(const Ask& ask);
  void mark_unschedulable(const Ask& ask, Refusal why);
  void move_all_to_active();
  [[nodiscard]] bool empty() const { return waiting_.front() == 0; }

  // When the scheduler first saw the pod's ask.
  [[nodiscard]] Millis asked_at(PodId pod) const { return ask_states_[pod].asked_at; }
  void note_preemption_by(PodId pod) { ask_states_[pod].has_preempted = true; }

 private:
  // An application's pods of one signature, in reverse order so that the next is at the back.
  struct AskSet {
    ClassId cls;
    ReservationState state;
    std::vector<PodId> pods;
    std::optional<EquivalenceQueue<Signature>::Position> position;
  };

  struct Application {
    std::size_t leaf = 0;
    std::vector<AskSet> ask_sets;
    bool is_first = false;
  };

  // What is remembered of one pod's ask. `sequence` detects a reused PodId.
  struct AskState {
    std::uint64_t sequence = 0;
    Millis asked_at = 0;
    bool has_preempted = false;
  };

  // The best ask below a queue, with its priority as that queue's parent sees it.
  struct Choice {
    std::size_t leaf;
    EquivalenceQueue<Signature>::Head head;
    std::int64_t priority;
  };

  [[nodiscard]] ReservationState state_of(PodId pod) const;
  AskSet& ask_set_for(Application& application, PodId pod);
  [[nodiscard]] QueueRank rank_of(GroupId group, const Application& application) const;
  Refusal enqueue(GroupId group);
  void dequeue(Application& application, AskSet& ask_set);
  void count_waiting(std::size_t leaf, int change);
  [[nodiscard]] EquivalenceQueue<Signature>& buckets_of(std::size_t leaf, ReservationState state) {
    return buckets_[leaf][state == ReservationState::kPlain ? 1 : 0];
  }
  [[nodiscard]] std::optional<Choice> choose_in(std::size_t queue, ReservationState state);

  const Cluster* cluster_;
  SchedulerId id_;
  const QueueCache* cache_;
  const Reservations* reservations_;
  IdVector<GroupId, Application> applications_;
  IdVector<PodId, AskState> ask_states_;
  // By queue: the asks with a reservation and those without, and the number of AskSets queued at or
  // below it.
  std::vector<std::array<EquivalenceQueue<Signature>, 2>> buckets_;
  std::vector<int> waiting_;
};

}  // namespace muster::yunikorn
