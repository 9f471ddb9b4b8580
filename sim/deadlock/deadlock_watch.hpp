#pragma once

#include <cstdint>

#include "sim/deadlock/deadlock.hpp"
#include "sim/metrics/waiting.hpp"

namespace muster {

// Decides when to look for deadlocks, and reports each once.
//
// A deadlock lasts until the run ends or one of its jobs is hit from outside, so those are the only
// moments to look. A look copies the cluster; in a large one, bindings must first pay for it.
class DeadlockWatch {
 public:
  DeadlockWatch(World& world, FullestCluster fullest, const Waiting& waiting)
      : world_(&world), fullest_(std::move(fullest)), waiting_(&waiting) {}

  // Call before `job` times out or loses a pod.
  void before_disruption_of(const Job& job);
  void look();

 private:
  World* world_;
  FullestCluster fullest_;
  const Waiting* waiting_;
  std::uint64_t spent_ = 0;
};

}  // namespace muster
