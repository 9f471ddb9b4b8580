#pragma once

#include <optional>
#include <vector>

#include "sim/jobs/submission/workflows.hpp"

namespace muster {

// Submits each workload's jobs at their arrival times.
class Submitter {
 public:
  Submitter(RunState& world, JobIntake& jobs, Workflows& workflows, std::uint64_t seed);

  // The scenario's horizon or, if it has none, the time just after this run's last arrival.
  [[nodiscard]] Millis horizon() const { return horizon_; }

  void start();
  // Handles EventKind::kArrival.
  void submit_next(std::uint32_t workload);

 private:
  struct Source {
    ArrivalGenerator arrivals;
    RandomStream runtimes;
    Submission next;
    std::int64_t submitted = 0;
  };

  void schedule_next(std::uint32_t workload);

  RunState* world_;
  JobIntake* jobs_;
  Workflows* workflows_;
  std::vector<Source> sources_;
  Millis horizon_ = 0;
};

}  // namespace muster
