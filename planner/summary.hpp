#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "planner/statistics.hpp"
#include "sim/metrics/outcome.hpp"

namespace muster {

// One metric over several runs. Runs in which it had no value are left out.
struct Estimate {
  std::vector<std::string> path;
  MetricUnit unit = MetricUnit::kOther;
  SampleStatistics sample;
};

using Estimates = std::vector<Estimate>;

// Requires: `path` is among them.
[[nodiscard]] const Estimate& estimate_at(const Estimates& estimates,
                                          const std::vector<std::string>& path);

// The time that jobs spent waiting, or running below full size, for one reason.
struct WaitingCause {
  Refusal why;
  // Job-seconds in a run, on average.
  double seconds = 0;
  // This reason's share of all such time.
  double share = 0;
  // For time below full size: how many pods a job lacked in that time, on average.
  double pods_lacking = 0;
};

// The combined results of several runs. Add the runs in order of seed, so that the result does not
// depend on which thread or process ran them.
class Summary {
 public:
  // Until a run is added, the summary has the paths of the metrics and no values.
  explicit Summary(const CompiledScenario& compiled);

  void add(Outcome outcome, std::uint64_t seed);

  [[nodiscard]] const CompiledScenario& compiled() const { return *compiled_; }
  [[nodiscard]] int runs() const { return runs_; }
  // Whether the drain ended some run while jobs were still under way.
  [[nodiscard]] bool cut_short() const { return runs_cut_short_ > 0; }
  [[nodiscard]] std::uint64_t first_seed() const { return first_seed_; }
  // The estimates of one workload, or by default of the whole run.
  [[nodiscard]] const Estimates& estimates(std::optional<std::size_t> workload = {}) const {
    return workload ? workloads_[*workload] : overall_;
  }
  // 0 if no run gave the metric a value. Requires: there is such a metric.
  [[nodiscard]] double mean(const std::vector<std::string>& path,
                            std::optional<std::size_t> workload = {}) const {
    return estimate_at(estimates(workload), path).sample.mean().value_or(0);
  }
  // Sorted by descending time.
  [[nodiscard]] std::vector<WaitingCause> waiting(std::optional<std::size_t> workload = {}) const;
  [[nodiscard]] std::vector<WaitingCause> below_full_size(
      std::optional<std::size_t> workload = {}) const;

  // The deadlocks of the first run that had any, and that run's seed.
  [[nodiscard]] const std::vector<Deadlock>& deadlocks() const { return deadlocks_; }
  [[nodiscard]] std::uint64_t deadlock_seed() const { return deadlock_seed_; }

  // The scenario's warnings, and those that arose from the runs.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  [[nodiscard]] std::vector<WaitingCause> causes_in(const WaitingTimes& times) const;

  const CompiledScenario* compiled_;
  int runs_ = 0;
  int runs_cut_short_ = 0;
  std::uint64_t first_seed_ = 0;
  Estimates overall_;
  std::vector<Estimates> workloads_;
  WaitingAccounts times_;
  std::vector<Deadlock> deadlocks_;
  std::uint64_t deadlock_seed_ = 0;
};

}  // namespace muster
