#pragma once

#include <optional>
#include <string>

#include "document/yaml_node.hpp"
#include "import/traces/trace_format.hpp"

namespace muster {

// The format of job history that the text looks like, or nothing.
[[nodiscard]] std::string trace_format_of(const TraceFile& file);

// The settings of a workload's `trace` that read the file, but for `file`. A CSV's columns are
// guessed from its header, and may be incomplete.
[[nodiscard]] YamlNode trace_settings_for(const TraceFile& file, const std::string& format);

}  // namespace muster
