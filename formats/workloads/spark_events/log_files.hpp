#pragma once

#include <string>
#include <vector>

#include "formats/value.hpp"

namespace muster {

// The event log of one application: a file, or the parts of a rolled log in order.
struct LogFiles {
  std::string path;
  std::vector<std::string> parts;
  // By its name.
  bool in_progress = false;
};

// The logs that a setting names: one, those in a folder, or those that match a pattern.
[[nodiscard]] std::vector<LogFiles> event_logs_at(const Value& path);

}  // namespace muster
