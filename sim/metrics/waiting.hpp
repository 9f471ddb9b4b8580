#pragma once

#include <array>
#include <map>
#include <vector>

#include "sim/jobs/job.hpp"

namespace muster {

// Job-milliseconds spent waiting, by reason.
using WaitingTimes = std::map<Refusal, double>;

// Accounts for the time that jobs wait. A scheduler tries only the first of many identical jobs, so
// the reason is kept for each plan and state and not for each job: all the jobs of a plan in one
// state share the latest refusal.
class WaitingTimeTracker {
 public:
  explicit WaitingTimeTracker(const CompiledScenario& compiled);

  void move(const Job& job, JobState from, JobState to, Millis now);
  void refuse(const Job& job, Refusal why, Millis now);

  // Returns an empty Refusal if the job is not waiting.
  [[nodiscard]] Refusal reason_of(const Job& job) const;
  // Returns the times of each workload. Requires: no job waits any longer.
  [[nodiscard]] std::vector<WaitingTimes> close();

 private:
  struct Cell {
    int jobs = 0;
    int measured = 0;
    Millis since = 0;
    // If this is empty, the state's default reason applies.
    Refusal refusal;
    double time = 0;
  };

  Cell& cell_at(const JobPlan& plan, JobState state, Millis now);
  void change_reason(Cell& cell, const JobPlan& plan, JobState state, Refusal refusal);

  const CompiledScenario* compiled_;
  std::vector<std::array<Cell, kWaitingStates>> cells_;
  std::vector<WaitingTimes> times_;
};

}  // namespace muster
