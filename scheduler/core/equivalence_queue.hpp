#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/ids.hpp"

namespace muster {

// The sort key of a waiting group. The lowest is tried first.
struct QueueRank {
  std::int64_t major = 0;
  std::int64_t minor = 0;
  std::int64_t tie = 0;
  // Makes the ranks within one bucket unique.
  std::uint64_t serial = 0;

  auto operator<=>(const QueueRank&) const = default;
};

// A scheduling queue of groups in order of rank, split into equivalence classes.
//
// Groups with equal signatures would get the same answer from the scheduler, so they share a
// bucket. One refusal moves the whole bucket from the active heap to the unschedulable pool. A pass
// over the queue then costs the number of signatures, however many groups wait.
template <typename Signature>
class EquivalenceQueue {
 public:
  enum class BucketId : std::uint32_t {};

  // Where a group is in the queue. The caller keeps this in order to remove the group.
  struct Position {
    BucketId bucket;
    QueueRank rank;
  };

  struct Head {
    GroupId group;
    Position position;
  };

  // A group that becomes the first of its bucket makes the bucket active.
  Position add(const Signature& signature, QueueRank rank, GroupId group) {
    const auto [entry, is_new] = bucket_of_.try_emplace(signature);
    if (is_new) {
      entry->second = buckets_.acquire();
      buckets_[entry->second].entry = entry;
      buckets_[entry->second].floor = kNoFloor;
    }
    auto& members = buckets_[entry->second].members;
    const auto added = members.emplace_hint(members.end(), rank, group);
    if (added == members.begin()) activate(entry->second);
    return {entry->second, rank};
  }

  // Removes the group and clears `position`. Does nothing if `position` is empty.
  void remove(std::optional<Position>& position) {
    if (!position) return;
    const auto [id, rank] = *std::exchange(position, std::nullopt);
    Bucket& bucket = buckets_[id];
    const bool was_first = bucket.members.begin()->first == rank;
    bucket.members.erase(rank);
    if (bucket.members.empty()) {
      ++bucket.version;
      bucket.refusal = {};
      bucket_of_.erase(bucket.entry);
      buckets_.release(id);
    } else if (was_first && !bucket.refusal) {
      activate(id);
    }
  }

  // The lowest-ranked group among the active buckets.
  [[nodiscard]] std::optional<Head> front() {
    for (; !active_.empty(); active_.pop_back()) {
      const Bucket& bucket = buckets_[active_.front().bucket];
      if (bucket.version == active_.front().version) {
        return Head{bucket.members.begin()->second,
                    {active_.front().bucket, bucket.members.begin()->first}};
      }
      std::pop_heap(active_.begin(), active_.end());
    }
    return std::nullopt;
  }

  // Moves the bucket to the unschedulable pool. Once active again, the bucket ranks as if its
  // `minor` were at least `floor`. Requires: `why` holds a reason.
  void mark_unschedulable(const Position& position, Refusal why, std::int64_t floor = kNoFloor) {
    Bucket& bucket = buckets_[position.bucket];
    ++bucket.version;
    bucket.refusal = why;
    bucket.floor = floor;
    unschedulable_.push_back(position.bucket);
  }

  void move_all_to_active() {
    for (const BucketId id : unschedulable_) {
      if (buckets_[id].refusal) activate(id);
    }
    unschedulable_.clear();
  }

  // Why the bucket is unschedulable. Empty if it is active.
  [[nodiscard]] Refusal refusal_at(const Position& position) const {
    return buckets_[position.bucket].refusal;
  }
  [[nodiscard]] const Signature& signature_at(const Position& position) const {
    return buckets_[position.bucket].entry->first;
  }
  [[nodiscard]] bool empty() const { return bucket_of_.empty(); }

 private:
  static constexpr std::int64_t kNoFloor = std::numeric_limits<std::int64_t>::min();

  struct Bucket {
    std::map<QueueRank, GroupId> members;
    typename std::map<Signature, BucketId>::iterator entry;
    Refusal refusal;
    std::int64_t floor = kNoFloor;
    // Heap entries with an older version are stale, and are skipped.
    std::uint64_t version = 0;
  };

  struct Entry {
    QueueRank rank;
    BucketId bucket;
    std::uint64_t version;

    // Reversed, because the standard heap puts its greatest element on top.
    bool operator<(const Entry& other) const { return rank > other.rank; }
  };

  void activate(BucketId id) {
    Bucket& bucket = buckets_[id];
    QueueRank rank = bucket.members.begin()->first;
    rank.minor = std::max(rank.minor, bucket.floor);
    bucket.refusal = {};
    active_.push_back({rank, id, ++bucket.version});
    std::push_heap(active_.begin(), active_.end());
  }

  std::map<Signature, BucketId> bucket_of_;
  Slots<BucketId, Bucket> buckets_;
  std::vector<Entry> active_;
  std::vector<BucketId> unschedulable_;
};

}  // namespace muster
