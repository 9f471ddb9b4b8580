#pragma once

#include <map>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/yunikorn/preemption/victim_search.hpp"

namespace muster::yunikorn {

// Searches for victims, and remembers each search for as long as it holds.
class Preemptor {
 public:
  Preemptor(Cluster& cluster, QueueCache& cache, NodeChooser& chooser,
            const Reservations& reservations)
      : cluster_(&cluster), cache_(&cache), chooser_(&chooser), reservations_(&reservations) {}

  [[nodiscard]] Preemption plan(PodId pod, std::size_t leaf, Millis now);
  void evict(const Preemption& preemption, PodId pod, Cycle& cycle);

  // Forgets the searches if they no longer hold.
  void catch_up(Millis now);
  // For a change that the nodes do not show, but which can let an ask make its attempt.
  void note_change(Millis now) { changed_at_ = now; }
  // Since then, an ask that has failed in one attempt would fail in the next too.
  [[nodiscard]] Millis changed_at() const { return changed_at_; }
  // When a search could end otherwise although nothing has changed, or kNever.
  [[nodiscard]] Millis next_cancellation() const { return next_cancellation_; }

 private:
  Cluster* cluster_;
  QueueCache* cache_;
  NodeChooser* chooser_;
  const Reservations* reservations_;
  std::map<std::pair<AskKind, PinId>, VictimSearch> searches_;
  ChangeLog::Position seen_ = ChangeLog::kStart;
  Millis changed_at_ = 0;
  Millis next_cancellation_ = kNever;
};

}  // namespace muster::yunikorn
