#pragma once

#include <functional>
#include <string>
#include <vector>

#include "import/traces/trace_format.hpp"

namespace muster {

// One series of an answer of Prometheus.
struct TimeSeries {
  struct Sample {
    // Since 1970.
    Millis time = 0;
    double value = 0;
  };

  Labels labels;
  // In order of time, and never empty. Samples whose value is not a number are left out.
  std::vector<Sample> samples;

  // Empty if it has none.
  [[nodiscard]] std::string label(std::string_view key) const {
    const auto found = labels.find(key);
    return found == labels.end() ? "" : found->second;
  }
};

// Calls `read` for each series in the answers of query_range or query that the file holds, or in
// what promtool prints of them. Only one series is held at a time. Throws InputError.
void read_time_series(const TraceFile& file, Notes& notes,
                      const std::function<void(const TimeSeries&)>& read);

}  // namespace muster
