#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scheduler/yunikorn/allocation/queue_cache.hpp"
#include "scheduler/yunikorn/allocation/reservations.hpp"

namespace muster::yunikorn {

// The leaf queues from which one kind of ask may take victims, and up to which priority.
class VictimQueues {
 public:
  VictimQueues(const Cluster& cluster, QueueCache& cache, AskKind ask);

  [[nodiscard]] bool empty() const { return is_empty_; }
  [[nodiscard]] bool offers(const QueueCache::Allocation& allocation) const {
    return !allocation.is_preempted && ceilings_[allocation.leaf] >= allocation.cls->priority;
  }

 private:
  [[nodiscard]] bool is_fence(std::size_t queue) const;
  // `is_fenced` says that a priority fence lies above `queue`, below which priorities do not count.
  void add(std::size_t queue, std::int64_t priority, bool is_fenced);

  const Cluster* cluster_;
  QueueCache* cache_;
  AskKind ask_;
  std::vector<std::optional<std::int64_t>> ceilings_;
  bool is_empty_ = true;
};

}  // namespace muster::yunikorn
