#pragma once

#include "models/job/job_template.hpp"

namespace muster {

// Decides when one driver asks for executors and when it gives them back.
class ExecutorAllocator {
 public:
  struct Counts {
    // Executors that the driver has asked for and that do not run yet, whether or not their pods
    // exist.
    int pending = 0;
    int running = 0;
    // A driver does not replace terminating executors until they are gone.
    int terminating = 0;
    // The executors that the present stage could keep busy.
    int demand = 0;
    // Running executors that have been idle for long enough to be released.
    int timed_out = 0;
  };

  struct Decision {
    int create = 0;
    // How many to remove of the executors that are pending, and of those that have timed out.
    int cancel = 0;
    int release = 0;
    // When to call `decide` again, if the counts do not change before then.
    Millis next_decision = kNever;
  };

  // For a driver that has just begun to run. `rules` must outlive the allocator.
  ExecutorAllocator(const ExecutorRequestPolicy& rules, int initial, Millis now)
      : rules_(&rules), target_(initial), next_batch_(now), start_by_(now + rules.start_wait) {}

  [[nodiscard]] Decision decide(Millis now, const Counts& counts);
  // How many executors the driver wants now.
  [[nodiscard]] int target() const { return target_; }
  // When work may begin with this many executors.
  [[nodiscard]] Millis start_time(int running) const {
    return running >= rules_->start_with ? 0 : start_by_;
  }

 private:
  void follow_demand(Millis now, const Counts& counts);

  const ExecutorRequestPolicy* rules_;
  int target_;
  Millis next_batch_;
  Millis start_by_;
  // The initial target applies until a stage is submitted or an executor has been idle too long.
  bool initialising_ = true;
  int step_ = 1;
  Millis next_step_ = kNever;
};

}  // namespace muster
