#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/workload.hpp"

namespace muster {

// One row of a job trace.
struct TraceJob {
  // On the trace's own clock.
  Millis submitted = 0;
  Millis runtime = 0;
  // For the whole job.
  ResourceList size;
  // The value of the column that the trace is grouped by.
  std::string group;
  int line = 0;
  // From submission to start, as it really happened.
  std::optional<Millis> recorded_wait;
};

struct Trace {
  Origin file;
  std::vector<TraceJob> jobs;
  // A job that is larger in any of these becomes a gang of full pods, and one for the rest.
  ResourceList split_into;
  bool grouped = false;
};

// The workloads that replay `trace` with the settings of `base`: one, or one for each group, named
// BASE-GROUP. Time 0 is the first submission of the whole trace.
[[nodiscard]] std::vector<Workload> trace_workloads(const Trace& trace, const Workload& base);

}  // namespace muster
