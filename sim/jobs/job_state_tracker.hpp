#pragma once

#include "sim/engine/world.hpp"
#include "sim/metrics/waiting.hpp"
#include "sim/work/work_models.hpp"

namespace muster {

// The only writer of a job's state. It keeps the accounts of waiting time in step with that state.
class JobStateTracker {
 public:
  JobStateTracker(RunState& world, WorkModels& work, WaitingTimeTracker& waiting)
      : world_(&world), work_(&work), waiting_(&waiting) {}

  void set(Job& job, JobState state);
  // Derives the state from the pods of the job's attempt, and updates the job's admitter.
  void update(Job& job);

 private:
  [[nodiscard]] JobState state_of_attempt(const Job& job) const;

  RunState* world_;
  WorkModels* work_;
  WaitingTimeTracker* waiting_;
};

}  // namespace muster
