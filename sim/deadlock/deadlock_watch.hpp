#pragma once

#include <cstdint>

#include "sim/deadlock/deadlock.hpp"
#include "sim/metrics/waiting.hpp"

namespace muster {

// Decides when to search for deadlocks, and reports each one once. A deadlock lasts until the run
// ends or one of its jobs is disrupted, so those are the only times to search. A search copies the
// cluster, so searches are limited to a budget that grows with the number of bindings.
class DeadlockWatch {
 public:
  DeadlockWatch(RunState& world, FullestCluster fullest, const WaitingTimeTracker& waiting)
      : world_(&world), fullest_(std::move(fullest)), waiting_(&waiting) {}

  // Searches if `job` is stalled. The job is about to time out or lose a pod, which would end its
  // deadlock unseen.
  void before_disruption_of(const Job& job);
  void search();

 private:
  RunState* world_;
  FullestCluster fullest_;
  const WaitingTimeTracker* waiting_;
  std::uint64_t spent_ = 0;
};

}  // namespace muster
