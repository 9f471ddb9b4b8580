#include "scheduler/yunikorn/preemption/victim_queues.hpp"

#include <limits>
#include <utility>

#include "scheduler/yunikorn/preemption/guarantees.hpp"

namespace muster::yunikorn {

// The search widens up to a fence. On the way the ask's priority takes on each queue's offset, that
// of the queue which it shares with the victims included.
VictimQueues::VictimQueues(const Cluster& cluster, QueueCache& cache, AskKind ask)
    : cluster_(&cluster), cache_(&cache), ask_(ask), ceilings_(cache.size()) {
  std::int64_t priority = cluster.catalog()[ask.cls].priority;
  std::size_t below = ask.leaf;
  for (std::size_t queue = ask.leaf;; below = std::exchange(queue, cache.parent(queue))) {
    const YuniKornConfig::Properties& own = cache[queue].config->properties;
    priority = own.priority_offset + (own.fences_priority ? 0 : priority);
    for (const std::size_t child : cache[queue].children) {
      if (child != below) add(child, priority, /*is_fenced=*/false);
    }
    if (queue == QueueCache::kRoot || is_fence(queue)) return;
  }
}

// A queue is a fence also if the ask would take it alone past a maximum, its own or one above it.
bool VictimQueues::is_fence(std::size_t queue) const {
  if ((*cache_)[queue].config->properties.fences_preemption) return true;
  const Amounts wanted = (*cache_)[queue].used + cluster_->catalog()[ask_.cls].request;
  for (std::size_t above = queue; above != QueueCache::kRoot; above = cache_->parent(above)) {
    const Amounts& max = (*cache_)[above].max;
    if ((max != QueueCache::kUnset && wanted > max).any()) return true;
  }
  return (wanted > cluster_->nodes().total_allocatable()).any();
}

void VictimQueues::add(std::size_t queue, std::int64_t priority, bool is_fenced) {
  const QueueCache::Queue& cached = (*cache_)[queue];
  const YuniKornConfig::Properties& own = cached.config->properties;
  if (cached.used[kPods] == 0 || (own.fences_priority && own.priority_offset > priority)) return;
  is_fenced |= own.fences_priority;
  priority -= own.fences_priority ? 0 : own.priority_offset;
  for (const std::size_t child : cached.children) add(child, priority, is_fenced);
  if (!cached.config->is_leaf || own.disables_preemption ||
      !Guarantees(*cache_, ask_.leaf).is_exceeded(queue))
    return;
  ceilings_[queue] = is_fenced ? std::numeric_limits<std::int64_t>::max() : priority;
  is_empty_ = false;
}

}  // namespace muster::yunikorn
