#pragma once

#include "formats/value.hpp"
#include "models/workloads/trace.hpp"

namespace muster {

// Reads the file that a workload's `trace` names. It has at least one job.
[[nodiscard]] Trace read_trace(const Value& settings, Notes& notes);

}  // namespace muster
