#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/metrics/outcome.hpp"

namespace muster {

// What became of the runs of each workflow, and which tasks held them up.
class WorkflowStatistics {
 public:
  explicit WorkflowStatistics(const Scenario& scenario) : scenario_(&scenario) {}

  void count(const event::WorkflowEnded& ended, Millis now);
  void report(Metrics& metrics);

 private:
  struct Runs {
    std::int64_t submitted = 0;
    std::vector<Millis> turnarounds;
  };

  const Scenario* scenario_;
  // Keyed by the workload of the workflow's first task.
  std::map<std::size_t, Runs> runs_;
  // For each workload, the number of runs in which its task was on the critical path.
  std::map<std::size_t, std::int64_t> times_critical_;
};

}  // namespace muster
