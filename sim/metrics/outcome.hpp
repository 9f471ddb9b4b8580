#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/engine/events.hpp"
#include "sim/metrics/waiting.hpp"

namespace muster {

enum class MetricUnit : std::uint8_t { kCount, kSeconds, kOther };

struct Metric {
  std::vector<std::string> path;
  MetricUnit unit = MetricUnit::kOther;
  // Unset if there was nothing to measure, as for the mean of no jobs.
  std::optional<double> value;
};

// The leaves of a tree of metrics, in a fixed order. The paths depend only on the compiled
// scenario.
using Metrics = std::vector<Metric>;

// Appends `more`, with `prefix` before each of their paths.
inline void add_below(Metrics& metrics, const std::vector<std::string>& prefix, Metrics more) {
  for (Metric& metric : more) {
    metric.path.insert(metric.path.begin(), prefix.begin(), prefix.end());
    metrics.push_back(std::move(metric));
  }
}

// The result of one run.
struct Outcome {
  Metrics metrics;
  // These four are indexed like Scenario::workloads. See WaitingAccounts for the last three.
  std::vector<Metrics> workloads;
  std::vector<WaitingTimes> waiting;
  std::vector<WaitingTimes> below_size;
  std::vector<WaitingTimes> pods_lacking;
  std::vector<Deadlock> deadlocks;
  // Whether the run reached the end of `drain` with jobs that could still have made progress.
  bool cut_short = false;
};

}  // namespace muster
