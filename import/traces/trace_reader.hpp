#pragma once

#include "import/traces/trace_format.hpp"

namespace muster {

// Reads the files that a workload's `trace` names. They have at least one job.
[[nodiscard]] Trace read_trace(const Value& settings, const ReadObserver& on_read, Notes& notes);
// The same for files that are named elsewhere.
[[nodiscard]] Trace read_trace(const Value& settings, const TraceFiles& files, Notes& notes);

[[nodiscard]] std::vector<std::string> trace_formats();

}  // namespace muster
