#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <vector>
#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/cluster.hpp"
#include "scheduler/kube/backoff.hpp"

namespace muster::kube {

// kube-scheduler's scheduling queue, of pods and gangs. A refused item is unschedulable until an
// event wakes it. The items whose back-off is over are then tried first, by priority and last
// attempt. An idle scheduler does not wait out a back-off, so the rest follow at once, in the order
// in which their back-offs end. A new pod has a short back-off, and so overtakes the old ones.
//
// Items that would get the same answer are in one equivalence class, and share a bucket if they
// have failed equally often and in the same pass. One refusal answers for a bucket. The count of
// failures is capped, so a pass costs a few buckets for each class, however many items wait.
class SchedulingQueue {
 public:
  enum class EquivalenceId : std::uint32_t {};

  // A gang if `group` is set, and otherwise a pod.
  struct Item {
    PodId pod = kNo<PodId>;
    GroupId group = kNo<GroupId>;
    // A pod's Pod::sequence, or the value that a gang had in `gang_versions_` when it was added.
    std::uint64_t version = 0;
  };

  // When an item came. `serial` orders the items of one instant.
  struct Arrival {
    Millis time = 0;
    std::uint64_t serial = 0;
  };

  // What a refused item is ordered by from then on.
  enum class Order : std::uint8_t { kLastAttempt, kArrival };

  // The items' positions are renumbered when one exceeds `highest_position`.
  explicit SchedulingQueue(const Cluster& cluster,
                           std::int64_t highest_position = std::int64_t{1} << 44);

  // A new class. It lasts until the caller has released it and none of its items is left.
  [[nodiscard]] EquivalenceId new_class();
  void release(EquivalenceId id);

  // Requires: pods come in order of creation.
  void add(PodRef pod, EquivalenceId id, Millis now);
  // Takes the place of any earlier item of the gang.
  void add(GroupId gang, EquivalenceId id, std::int32_t priority, Arrival arrival);
  void remove(GroupId gang) { ++gang_versions_.grown_to(gang); }

  // Wakes the unschedulable classes for whose first item `may_fit` holds, and forgets every
  // refusal.
  void wake(Millis now, const std::function<bool(const Item&)>& may_fit);
  // Gives the first `count` items a failed attempt each, after which they are woken again at once.
  void fail_first(int count, Millis now);
  // A pass lasts until pop() gives nothing.
  void begin_pass(Millis now);
  // The next item to try, which is then in flight. If it is still pending at the next call and was
  // not refused, it keeps its place.
  [[nodiscard]] std::optional<Item> pop();
  [[nodiscard]] bool is_in_flight(GroupId gang) const;

  // These three concern the item in flight. The first gives the reason if its class has been
  // refused since the last wake().
  [[nodiscard]] Refusal known_refusal() const;
  // Moves the item to another class. It keeps its place and its failed attempts.
  void reclassify(EquivalenceId id, std::int32_t priority);
  // Makes the item unschedulable, and those of its bucket with it.
  void refuse(Refusal why, Order order);

  [[nodiscard]] bool has_unschedulable() const { return !unschedulable_.empty(); }

 private:
  enum class BucketId : std::uint32_t {};

  static constexpr Millis kBackoffIsOver = std::numeric_limits<Millis>::min();

  struct Member {
    Item item;
    Millis arrived = 0;
    // With the bucket's offset, this orders the items that were refused in one pass.
    std::int64_t position = 0;
  };

  struct Bucket {
    // In order. Items that are bound or gone are dropped on reaching the front.
    std::deque<Member> members;
    EquivalenceId equivalence{};
    std::int32_t priority = 0;
    Order order = Order::kArrival;
    FailedAttempts attempts;
    Millis backoff_end = kBackoffIsOver;
    // The pass in which the bucket was last refused.
    std::uint64_t pass = 0;
    std::int64_t offset = 0;
  };

  struct EquivalenceClass {
    std::vector<BucketId> unschedulable;
    // The bucket of the pods that have not been tried yet.
    BucketId untried = kNo<BucketId>;
    Refusal refusal;
    std::uint64_t refused_after_wakes = 0;
    int references = 0;
  };

  // Buckets of equal rank are interleaved, by the positions of their members.
  struct Rank {
    Millis backoff_end;
    std::int64_t negated_priority;
    Millis time;
    std::uint64_t pass;

    auto operator<=>(const Rank&) const = default;
  };

  struct Head {
    Rank rank;
    std::int64_t position;
    BucketId bucket;

    // Reversed, because the standard heap puts its greatest element on top.
    bool operator<(const Head& other) const {
      const auto by_rank = rank <=> other.rank;
      return by_rank != 0 ? by_rank > 0 : position > other.position;
    }
  };

  [[nodiscard]] bool is_waiting(const Item& item) const;
  [[nodiscard]] static Rank rank_of(const Bucket& bucket);
  BucketId open_bucket(const Member& member, EquivalenceId id, std::int32_t priority);
  void close_bucket(BucketId id);
  // Drops the items that have left the front of the bucket, and closes it if none remains. Returns
  // whether it is still open.
  bool prune(BucketId id);
  void activate(BucketId id);
  // Leaves the item in flight in a bucket of its own.
  void split_off(EquivalenceId id, std::int32_t priority);
  void move_behind_earlier_refusals(Bucket& bucket, const Rank& rank);
  // Merges two buckets of one class and order, and returns the one that stays.
  BucketId merge(BucketId one, BucketId other);
  void renumber();

  const Cluster* cluster_;
  BackoffSettings backoff_;
  std::int64_t highest_position_;
  Slots<EquivalenceId, EquivalenceClass> classes_;
  Slots<BucketId, Bucket> buckets_;
  IdVector<GroupId, std::uint64_t> gang_versions_;
  std::vector<Head> active_;
  std::vector<EquivalenceId> unschedulable_;
  BucketId in_flight_ = kNo<BucketId>;
  std::uint64_t wakes_ = 0;
  std::uint64_t pass_ = 0;
  Millis now_ = 0;
  // The rank of the pass's latest refusal, how far the buckets of that rank are shifted, and the
  // first position after all the pass's refusals.
  std::optional<Rank> shifted_rank_;
  std::int64_t shift_ = 0;
  std::int64_t next_position_ = 0;
};

}  // namespace muster::kube
