#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "sim/metrics/outcome.hpp"
#include "sim/metrics/time_spent.hpp"

namespace muster {

void add_count(Metrics& metrics, std::vector<std::string> path, std::int64_t count);
// Appends the mean and the percentiles below `path`. Reorders `times`.
void add_times(Metrics& metrics, std::vector<std::string> path, std::vector<Millis>& times);
// Nothing if the whole is 0.
[[nodiscard]] std::optional<double> fraction(std::int64_t part, std::int64_t whole);

// A job that schedulers stop this often counts as evicted repeatedly.
inline constexpr int kRepeatedEvictions = 3;

struct PodCounts {
  std::int64_t bound = 0;
  std::int64_t preempted = 0;
  std::int64_t interrupted = 0;
  std::int64_t consolidated = 0;
  std::int64_t evicted = 0;
  std::int64_t node_failed = 0;
  std::int64_t not_ready = 0;

  void count_loss(PodEnding cause);
  PodCounts& operator+=(const PodCounts& other);
};

// What became of the jobs of one workload, or of all.
struct JobStatistics {
  std::int64_t submitted = 0;
  std::int64_t succeeded = 0;
  std::int64_t failed = 0;
  std::array<std::int64_t, kFailureCauses.size()> failed_by{};
  std::int64_t late = 0;
  std::int64_t never_started = 0;
  // Runs of a schedule that were never submitted, because an earlier one was still going.
  std::int64_t skipped = 0;
  // Unfinished, and waiting for room or admission when the run ended.
  std::int64_t stuck = 0;
  // Stuck jobs that arrived in the warm-up. They count because the window would otherwise escape
  // their work.
  std::int64_t stuck_since_warmup = 0;
  std::int64_t attempts = 0;
  std::int64_t readiness_timeouts = 0;
  std::int64_t evicted_repeatedly = 0;
  std::int64_t preempted_in_vain = 0;
  double work_lost = 0;
  Millis last_end = -1;
  std::vector<Millis> waits;
  std::vector<Millis> queued;
  std::vector<Millis> turnarounds;
  // Summed over the jobs that succeeded.
  TimeSpent time_spent;
  // The numerator and denominator of the goodput, each weighted by JobPlan::weight.
  double work_kept = 0;
  double time_since_start = 0;
  // By index into CompiledScenario::role_names.
  std::map<std::size_t, PodCounts> roles;

  void count(const event::JobEnded& ended, Millis now);
  JobStatistics& operator+=(const JobStatistics& other);

  // Appends the metrics of jobs and pods. Reorders the samples.
  void report(Metrics& metrics, const CompiledScenario& compiled);
};

}  // namespace muster
