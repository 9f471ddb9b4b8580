#pragma once

#include <array>
#include <map>
#include <vector>

#include "sim/jobs/job.hpp"

namespace muster {

// Job-milliseconds spent waiting, by reason.
using WaitingTimes = std::map<Refusal, double>;

// Accounts for the time that jobs wait.
//
// A scheduler tries only the first of many like jobs, so the reason is kept for each plan and stage
// and not for each job: all that wait there share its latest refusal.
class Waiting {
 public:
  explicit Waiting(const CompiledScenario& compiled);

  // Call before the job's stage is changed.
  void move(const Job& job, Stage next, Millis now);
  void refuse(const Job& job, Refusal why, Millis now);

  // Nothing if it is not waiting.
  [[nodiscard]] Refusal reason_of(const Job& job) const;
  // For each workload. Requires: no job waits any longer.
  [[nodiscard]] std::vector<WaitingTimes> close();

 private:
  struct Cell {
    int jobs = 0;
    int measured = 0;
    Millis since = 0;
    // Nothing: the stage's own reason.
    Refusal refusal;
    double time = 0;
  };

  Cell& cell_at(const JobPlan& plan, Stage stage, Millis now);
  void change_reason(Cell& cell, const JobPlan& plan, Stage stage, Refusal refusal);

  const CompiledScenario* compiled_;
  std::vector<std::array<Cell, kWaitingStages>> cells_;
  std::vector<WaitingTimes> times_;
};

}  // namespace muster
