#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner/trials/early_stop.hpp"
#include "sim/compile/compiled_scenario.hpp"
#include "sim/metrics/outcome.hpp"

namespace muster {

// The options of one simulation of a compiled scenario.
struct Trial {
  std::uint64_t seed = 1;
  // See EarlyStop.
  bool may_stop = false;
  bool lists_jobs = false;
};

// What became of one job.
struct JobRecord {
  std::int64_t number = 0;
  std::uint32_t workload = 0;
  // Holds a JobResult.
  std::uint32_t result = 0;
  // Each time runs at most to the job's end, or to the run's end if that comes first.
  Millis wait = 0;
  Millis queued = 0;
  Millis elapsed = 0;
};

// The result of a trial, without the names that the compiled scenario can supply.
struct TrialResult {
  static constexpr std::size_t kMostJobs = 200'000;

  struct Wait {
    // Counts through the workloads once for each of an Outcome's tables of waiting times.
    std::uint64_t row = 0;
    std::int32_t reason = 0;
    ResourceId resource = 0;
    double time = 0;
  };

  // The run's metrics, and then each workload's. NaN stands for no value.
  std::vector<double> figures;
  std::vector<Wait> waits;
  // The first kMostJobs jobs that ended.
  std::vector<JobRecord> jobs;
  bool cut_short = false;
  // If this is set, the other fields are empty.
  std::optional<EarlyStop::Stopped> stopped_by;

  // Requires: the trial was not stopped, and `shape` is shape_of_outcomes() of its scenario.
  [[nodiscard]] Outcome outcome(const Outcome& shape) const;

  [[nodiscard]] std::string encode() const;
  // Requires: encode() gave the bytes.
  static TrialResult decode(std::string_view bytes);
};

// Calls `progress` now and then, with the share of the run that is done.
[[nodiscard]] TrialResult perform(const CompiledScenario& compiled, const Trial& trial,
                                  const std::function<void(double)>& progress);

}  // namespace muster
