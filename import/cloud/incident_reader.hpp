#pragma once

#include <string_view>
#include <vector>

#include "import/traces/trace_files.hpp"
#include "models/cloud/failures.hpp"

// Logs of failed nodes: a CSV with a row for each incident, or the JSON of InfiniteHBD-Trace.
namespace muster {

inline constexpr std::string_view kIncidentsFormat = "incidents";

[[nodiscard]] bool is_incident_log(const TraceFile& file);

// The incidents of all the files. Dates are counted from the first incident, and other times from
// 0. Throws InputError.
[[nodiscard]] std::vector<Incident> read_incidents(const TraceFiles& files);

}  // namespace muster
