#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "formats/value.hpp"
#include "models/workloads/trace.hpp"

namespace muster {

// What was odd about a trace's records, and of how many. Each sentence takes "N rows" after it.
using Oddities = std::map<std::string, std::int64_t>;

inline const std::string kNoRuntime = "skipped for lack of a run time";
inline const std::string kNoSubmitTime = "skipped for lack of a submit time";

struct TraceFile {
  Origin origin;
  std::string text;

  // Throws InputError, at `named_at` if it cannot be opened.
  static TraceFile read(const std::string& path, const Origin& named_at = {});
};

// What a format's reader is given, and adds to.
struct TraceReading {
  // The workload's `trace`.
  const Value& settings;
  const std::vector<TraceFile>& files;
  Notes& notes;
  Trace trace;
  Oddities oddities;
};

// Each is in the file of its name.
void read_alibaba_trace(TraceReading& reading);
void read_csv_trace(TraceReading& reading);
void read_object_trace(TraceReading& reading);
void read_prometheus_trace(TraceReading& reading);
void read_swf_trace(TraceReading& reading);

}  // namespace muster
