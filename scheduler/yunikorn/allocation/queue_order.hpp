#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "scheduler/core/equivalence_queue.hpp"
#include "scheduler/yunikorn/allocation/queue_cache.hpp"

namespace muster::yunikorn {

// The order of queues that have one parent. It depends on all their asks, even those that fit
// nowhere.
class QueueOrder {
 public:
  QueueOrder(const Cluster& cluster, const QueueCache& cache);

  // Counts so many more asks of the class in the leaf, or fewer if `pods` is negative.
  void count(std::size_t leaf, const PodClass& cls, int pods);

  [[nodiscard]] bool has_asks(std::size_t queue) const { return pending_[queue][kPods] > 0; }

  struct Standing {
    std::size_t queue;
    std::int64_t priority;
    double share;
  };
  // Requires: the queue has asks.
  [[nodiscard]] Standing standing_of(std::size_t queue) const {
    return {queue, priority_of(queue), cache_->share(queue)};
  }
  // Unordered where YuniKorn leaves it to chance.
  [[nodiscard]] std::partial_ordering compare(const Standing& one, const Standing& other) const;

 private:
  // The priority that the queue's parent sees. Requires: the queue has asks.
  [[nodiscard]] std::int64_t priority_of(std::size_t queue) const;

  const QueueCache* cache_;
  // By queue: the sum of the asks at or below it and, for a leaf, their number by priority.
  std::vector<Amounts> pending_;
  std::vector<std::map<std::int32_t, int>> priorities_;
};

// An application's place in its leaf queue, which leaves QueueRank::serial to the caller.
// `priority` is the highest of its asks.
[[nodiscard]] QueueRank rank_in_leaf(const QueueCache::Queue& leaf, const Group& group,
                                     Millis created, std::int32_t priority, const Catalog& catalog);

// A number that is lower for a higher priority.
[[nodiscard]] std::uint32_t urgency_of(std::int32_t priority);

}  // namespace muster::yunikorn
