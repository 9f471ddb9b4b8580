#pragma once

#include <string>
#include <vector>

#include "document/value.hpp"

namespace muster {

// The event log of one application: a file, or the parts of a rolled log in order.
struct LogFiles {
  std::string path;
  std::vector<std::string> parts;
  // Whether the log's name marks it as in progress.
  bool in_progress = false;
};

// The logs that a setting names: one, those in a folder, those that match a pattern, or a list of
// these.
[[nodiscard]] std::vector<LogFiles> event_logs_at(const Value& paths);

// Judges an entry of a folder by the names that Spark gives its logs, or by its first bytes.
[[nodiscard]] bool looks_like_event_log(const std::string& path);
// False for a path that is no folder.
[[nodiscard]] bool holds_only_event_logs(const std::string& folder);

}  // namespace muster
