#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "formats/value.hpp"
#include "models/workloads/trace.hpp"

namespace muster {

// What was odd about a trace's rows, and of how many. Each sentence takes "N rows" after it.
using Oddities = std::map<std::string, std::int64_t>;

inline const std::string kNoRuntime = "skipped for lack of a run time";
inline const std::string kNoSubmitTime = "skipped for lack of a submit time";

// Each adds the rows of `text` to `trace`. `settings` is the workload's `trace`.
void read_csv_trace(std::string_view text, const Value& settings, Trace& trace, Oddities& oddities);
void read_swf_trace(std::string_view text, const Value& settings, Trace& trace, Oddities& oddities);

}  // namespace muster
