#pragma once

#include <memory>
#include <span>
#include <vector>

#include "scheduler/scheduler.hpp"

namespace muster {

// Asks the real schedulers what they would do with a copy of a cluster. No time passes and no
// controller acts, except that victims vanish.
class Rehearsal {
 public:
  Rehearsal(Cluster cluster, std::span<const SchedulerId> schedulers, Millis now);
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;

  [[nodiscard]] Cluster& cluster() { return cluster_; }

  // Gives the schedulers turns until nothing changes. Returns whether they decided anything.
  bool settle();

  // The jobs that have lost a pod to preemption so far.
  [[nodiscard]] const std::vector<JobId>& victims() const { return victims_; }

 private:
  Cluster cluster_;
  std::vector<std::unique_ptr<Scheduler>> schedulers_;
  Millis now_;
  std::vector<JobId> victims_;
};

}  // namespace muster
