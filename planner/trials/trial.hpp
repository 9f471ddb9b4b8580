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

// One simulation of a given blueprint.
struct Trial {
  std::uint64_t seed = 1;
  // See EarlyStop.
  bool may_stop = false;
  bool lists_jobs = false;
};

// What became of one job.
struct JobFate {
  std::int64_t number = 0;
  std::uint32_t workload = 0;
  // A JobResult.
  std::uint32_t result = 0;
  // To its end, or to that of the run.
  Millis wait = 0;
  Millis queued = 0;
  Millis stay = 0;
};

// What a trial came to, without the names that the blueprint can supply.
struct TrialResult {
  static constexpr std::size_t kMostJobs = 200'000;

  struct Wait {
    std::uint64_t workload = 0;
    std::int32_t reason = 0;
    ResourceId resource = 0;
    double time = 0;
  };

  // The run's metrics, and then each workload's. NaN stands for no value.
  std::vector<double> figures;
  std::vector<Wait> waits;
  // The first kMostJobs that ended.
  std::vector<JobFate> jobs;
  bool cut_short = false;
  // If it was stopped, it has nothing else.
  std::optional<EarlyStop::Stopped> stopped_by;

  // Requires: it was not stopped, and `shape` is that of its blueprint's outcomes.
  [[nodiscard]] Outcome outcome(const Outcome& shape) const;

  [[nodiscard]] std::string encode() const;
  // Requires: encode() gave the bytes.
  static TrialResult decode(std::string_view bytes);
};

// Calls `progress` now and then, with the share of the run that is done.
[[nodiscard]] TrialResult perform(const CompiledScenario& compiled, const Trial& trial,
                                  const std::function<void(double)>& progress);

}  // namespace muster
