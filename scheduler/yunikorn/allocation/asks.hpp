#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "scheduler/core/equivalence_queue.hpp"
#include "scheduler/core/timers.hpp"
#include "scheduler/yunikorn/allocation/applications.hpp"
#include "scheduler/yunikorn/allocation/queue_order.hpp"
#include "scheduler/yunikorn/allocation/reservations.hpp"

namespace muster::yunikorn {

// The time between a pod's searches for victims.
inline constexpr Millis kAttemptInterval = 15 * kSecond;

// YuniKorn's asks: the pending pods that the shim has submitted, ordered down the queue tree and
// then by application. Asks that have reserved a node are offered the nodes before all others.
//
// An ask that may preempt also has attempts at that, one each kAttemptInterval. These are filed by
// their phase, which is their time modulo the interval, so that they need no timers of their own.
class Asks {
 public:
  enum class Purpose : std::uint8_t { kAllocateReserved, kAllocate, kPreempt };

  // Asks of one leaf queue with equal signatures get the same result.
  struct Signature {
    ClassId cls;
    // The ask's application has yet to pass maxapplications.
    bool is_first;
    // Set for the attempts of asks that have reserved nodes, on which only they can preempt.
    GroupId reserver = kNo<GroupId>;
    PinId pin = kNo<PinId>;

    auto operator<=>(const Signature&) const = default;
  };

  using Buckets = EquivalenceQueue<Signature>;

  // The turn of those of an application's asks that have one signature.
  struct Turn {
    Purpose purpose;
    GroupId group;
    std::size_t leaf;
    Signature signature;
    Buckets::Position position;
  };

  Asks(const Cluster& cluster, const Applications& applications, const QueueCache& cache,
       const Reservations& reservations);

  // Makes the attempts of this instant due.
  void set_time(Millis now);
  // Rebuilds the application's asks. Returns why one of them is already known to be unschedulable,
  // if one is.
  Refusal refresh(GroupId group);

  [[nodiscard]] std::optional<Turn> next_turn();
  [[nodiscard]] std::optional<Turn> turn_in_leaf(std::size_t leaf, Purpose purpose);
  // The pod to allocate in the turn.
  [[nodiscard]] PodId first_pod(const Turn& turn) { return set_of(turn).pods.back(); }
  // For a turn to preempt: uses up the next attempt that is due, and returns its pod. If none is
  // left, it ends the turn.
  [[nodiscard]] std::optional<PodId> take_attempt(const Turn& turn);
  // Updates the order once a pod of the turn is bound or has reserved a node.
  void settle(const Turn& turn, PodId pod);
  // Ends the turn of every ask with this signature, until move_all_to_active or the next attempt.
  void mark_unschedulable(const Turn& turn, Refusal why);
  void move_all_to_active();

  [[nodiscard]] bool empty() const { return !order_.has_asks(QueueCache::kRoot); }
  [[nodiscard]] bool has_asks(GroupId group) const { return !entries_[group].pending.empty(); }
  // When the preemption.delay of a pod next runs out. Its group must then be refreshed.
  [[nodiscard]] const Timers& delays() const { return delays_; }
  // The time of the next attempt after this instant, or kNever.
  [[nodiscard]] Millis next_attempt() const;

 private:
  struct Attempts {
    Millis phase;
    std::optional<Buckets::Position> position;
  };

  // An application's pods of one class and pin, with or without reservations.
  struct AskSet {
    ClassId cls;
    bool is_reserved;
    PinId pin;
    // The oldest is at the back.
    std::vector<PodId> pods;
    std::optional<Buckets::Position> position;
    // One for each phase that a pod has, or had when the set was built.
    std::vector<Attempts> attempts;
  };

  struct Entry {
    std::size_t leaf = 0;
    std::vector<AskSet> sets;
    // All its asks, with those that wait to replace placeholders.
    ClassCounts pending;
    bool is_first = false;
  };

  // `sequence` detects a reused PodId.
  struct AttemptTimes {
    std::uint64_t sequence = 0;
    Millis first = kNever;
    Millis latest = kNever;
  };

  void clear(GroupId group);
  // Returns when the pod's preemption.delay runs out, or kNever if that is past or does not matter.
  Millis add(Entry& entry, PodId pod);
  [[nodiscard]] Millis first_attempt_of(PodId pod, std::size_t leaf) const;
  [[nodiscard]] bool may_attempt(PodId pod) const;
  [[nodiscard]] AskSet& set_of(const Turn& turn);
  Refusal enqueue(GroupId group);
  void dequeue(Entry& entry);
  void dequeue(std::size_t leaf, Attempts& attempts);
  // Null if the leaf has no attempt in this instant.
  [[nodiscard]] Buckets* buckets_of(std::size_t leaf, Purpose purpose);
  [[nodiscard]] std::optional<Turn> turn_in(std::size_t queue, bool of_reserved);

  const Cluster* cluster_;
  const Applications* applications_;
  const QueueCache* cache_;
  const Reservations* reservations_;
  QueueOrder order_;
  Millis now_ = kNever;
  IdVector<GroupId, Entry> entries_;
  IdVector<PodId, AttemptTimes> attempt_times_;
  Timers delays_;
  // By leaf queue.
  std::vector<Buckets> reserved_;
  std::vector<Buckets> unreserved_;
  // By phase, and then by leaf queue.
  std::map<Millis, std::map<std::size_t, Buckets>> attempts_;
};

}  // namespace muster::yunikorn
