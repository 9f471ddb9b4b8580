#pragma once

#include <vector>

#include "scheduler/core/state/cluster.hpp"

namespace muster::volcano {

// The sums over all jobs that Volcano recomputes in every cycle. Here they are updated
// incrementally.
class QueueCache {
 public:
  // One resource of one queue. The sums have 128 bits because pending demand has no bound.
  struct Sums {
    Int128 allocated = 0;
    // Allocated and pending.
    Int128 requested = 0;
    // The part of admitted jobs' minResources that is not allocated yet.
    Int128 outstanding = 0;
    // Allocated beyond minResources.
    Int128 elastic = 0;
  };

  // The sums of one queue.
  struct QueueSums {
    int jobs = 0;
    std::vector<Sums> resources;
  };

  QueueCache(const Cluster& cluster, SchedulerId scheduler);

  // Replaces what `group` contributed by what it does now.
  void update(GroupId group);
  void prefetch(GroupId group) { muster::prefetch(entries_.grown_to(group)); }

  [[nodiscard]] const IdVector<QueueId, QueueSums>& queue_sums() const { return queue_sums_; }
  // The overcommit plugin's inqueue resources: admitted but not yet allocated, over all queues.
  [[nodiscard]] Int128 admitted(ResourceId resource) const { return admitted_[resource]; }

 private:
  struct Entry {
    const GroupSpec* spec = nullptr;
    GroupPhase phase = GroupPhase::kPending;
    int held = 0;
    ClassCounts class_counts;
  };

  template <int kSign>
  void accumulate(const Entry& entry);

  const Cluster* cluster_;
  SchedulerId scheduler_;
  IdVector<GroupId, Entry> entries_;
  IdVector<QueueId, QueueSums> queue_sums_;
  std::vector<Int128> admitted_;
};

// Whether Volcano sees the group at all: one that names a missing queue is left out.
[[nodiscard]] bool is_visible(const Cluster& cluster, GroupId group, SchedulerId scheduler);

}  // namespace muster::volcano
