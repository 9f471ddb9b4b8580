#pragma once

#include <span>

#include "sim/metrics/contention/fairness.hpp"
#include "sim/metrics/contention/fragmentation.hpp"

namespace muster {

// The results that set the waiting jobs against what stands unused: fragmentation and fairness.
class Contention {
 public:
  Contention(const RunState& world, WaitingJobs& jobs, std::span<Observer* const> observers)
      : world_(&world),
        jobs_(&jobs),
        observers_(observers),
        fragmentation_(world, jobs),
        fairness_(*world.compiled) {
    fairness_.follow(world, jobs);
  }

  // Null if it needs no events.
  [[nodiscard]] Observer* observer() { return fairness_.empty() ? nullptr : &fairness_; }

  void end_instant() {
    const std::span<const WaitingJobs::Change> changes = jobs_->take_changes();
    fragmentation_.update(changes);
    if (!fairness_.empty()) fairness_.update(changes, observers_);
  }

  // Requires: every job has ended, and `outcome` has the rest of the run's results.
  void close(Outcome& outcome) {
    end_instant();
    fragmentation_.totals().report(outcome, *world_->compiled);
    fairness_.report(outcome.metrics, world_->now);
  }
  // Adds the same paths as close(), for a run with no events.
  static void add_paths(Outcome& outcome, const CompiledScenario& compiled) {
    FragmentationTotals(compiled).report(outcome, compiled);
    Fairness(compiled).report(outcome.metrics, 0);
  }

 private:
  const RunState* world_;
  WaitingJobs* jobs_;
  std::span<Observer* const> observers_;
  Fragmentation fragmentation_;
  Fairness fairness_;
};

}  // namespace muster
