#pragma once

#include <map>
#include <set>
#include <vector>

#include "scheduler/volcano/session/rules.hpp"

namespace muster::volcano {

// The groups that one action has to try, in buckets of groups that the action would treat alike.
// One refusal then holds for a whole bucket, so a cycle's cost does not grow with the backlog.
class Backlog {
 public:
  struct Item {
    Age age;
    GroupId group;

    auto operator<=>(const Item&) const = default;
  };

  struct Signature {
    GroupSpecId spec{};
    ClassCounts class_counts;
    // Set only for a group that is equivalent to no other.
    GroupId only = kNo<GroupId>;

    bool operator<(const Signature& other) const;
  };

  using Bucket = std::set<Item, std::less<>>;
  using Buckets = std::map<Signature, Bucket>;

  explicit Backlog(const Cluster& cluster);

  // With `alone`, the group gets a separate bucket. Requires: `group` is not in the backlog.
  void add(GroupId group, bool alone);
  // Does nothing if the group is absent.
  void remove(GroupId group);

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const Buckets& buckets(QueueId queue) const { return queues_[queue]; }

 private:
  struct Location {
    QueueId queue;
    Buckets::iterator bucket;
    Bucket::iterator item;
  };

  [[nodiscard]] Buckets::iterator open_bucket(Buckets& buckets, Buckets::iterator hint,
                                              Signature signature, Item first);

  const Cluster* cluster_;
  IdVector<QueueId, Buckets> queues_;
  IdVector<GroupId, Location> locations_;
  // Which entries of `locations_` are valid. Most lookups miss, and a bit vector stays in the
  // processor's cache.
  std::vector<bool> is_present_;
  std::size_t size_ = 0;
  // Most buckets are created and emptied within a cycle. Their map nodes are kept for reuse, each
  // with one stale item.
  std::vector<Buckets::node_type> spare_buckets_;
};

}  // namespace muster::volcano
