#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "scheduler/core/registry.hpp"
#include "sim/engine/idle_detector.hpp"
#include "sim/jobs/losses.hpp"

namespace muster {

// Runs the schedulers' cycles, and passes their decisions on to the rest of the simulation.
class SchedulerRunner {
 public:
  struct Listeners {
    Kubelet* kubelet;
    AttemptController* attempts;
    PodLossHandler* losses;
    WaitingTimeTracker* waiting;
    DeadlockWatch* deadlocks;
    IdleDetector* idle;
    // Called before each cycle in which a scheduler's timer expires.
    std::function<void()> timer_expired;
  };

  SchedulerRunner(RunState& world, const SchedulerFactory& factory, Listeners listeners);

  // The time of the next cycle of any scheduler, or kNever.
  [[nodiscard]] Millis next_cycle();
  [[nodiscard]] bool has_timer();
  // Runs one cycle of each scheduler that is due now.
  void run_cycles();
  // The same for kube-scheduler alone, which is quick enough to act between two events of one
  // instant.
  void run_kube_cycles();
  // A pass through a long queue outlasts the exits of one instant, so only the first gets its own.
  void run_kube_cycles_between_exits();

 private:
  void run_cycle(Scheduler& scheduler);
  void apply_decisions(const Scheduler& scheduler);

  RunState* world_;
  Listeners listeners_;
  std::vector<std::unique_ptr<Scheduler>> schedulers_;
  std::vector<std::size_t> nominators_first_;
  Cycle cycle_;
  Millis last_exit_ = kNever;
};

}  // namespace muster
