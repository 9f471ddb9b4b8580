#pragma once

#include <optional>
#include <span>

#include "import/override.hpp"
#include "import/traces/trace_format.hpp"

namespace muster {

// A trace that no scenario names.
struct StandaloneTrace {
  std::vector<Workload> workloads;
  // The date of time 0, if it is known.
  std::optional<Millis> date;
  Notes notes;
};

// `overrides` change the settings that are guessed from the files, as in columns.submit=queued.
// Throws InputError.
[[nodiscard]] StandaloneTrace read_standalone_trace(const TraceFiles& files,
                                                    const std::string& format,
                                                    std::span<const Override> overrides);

}  // namespace muster
