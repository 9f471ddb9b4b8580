#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "formats/value.hpp"
#include "models/workloads/trace.hpp"

namespace muster {

// Rows that are no job, counted by what they lack.
using SkippedRows = std::map<std::string, std::int64_t>;

// Each adds the rows of `text` to `trace`. `settings` is the workload's `trace`.
void read_csv_trace(std::string_view text, const Value& settings, Trace& trace,
                    SkippedRows& skipped);
void read_swf_trace(std::string_view text, const Value& settings, Trace& trace,
                    SkippedRows& skipped);

}  // namespace muster
