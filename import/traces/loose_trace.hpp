#pragma once

#include <optional>
#include <span>

#include "import/override.hpp"
#include "import/traces/trace_format.hpp"

namespace muster {

// A trace that no scenario names.
struct LooseTrace {
  std::vector<Workload> workloads;
  // Of time 0, if it is known.
  std::optional<Millis> date;
  Notes notes;
};

// `overrides` change the settings that the files' look suggests, as in columns.submit=queued.
// Throws InputError.
[[nodiscard]] LooseTrace read_loose_trace(const TraceFiles& files, const std::string& format,
                                          std::span<const Override> overrides);

}  // namespace muster
