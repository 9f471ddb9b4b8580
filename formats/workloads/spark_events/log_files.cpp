#include "formats/workloads/spark_events/log_files.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "formats/files.hpp"
#include "formats/scalars.hpp"
#include "models/text.hpp"

namespace muster {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUnfinishedSuffix = ".inprogress";

// Leaves out hidden files, such as Hadoop's checksums.
std::vector<fs::path> entries_in(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  std::ranges::sort(entries);
  return entries;
}

// The N of events_N_APPLICATION.
std::optional<std::int64_t> number_of_part(const fs::path& file) {
  const std::string name = file.filename().string();
  const std::vector<std::string_view> fields = split(name, '_');
  return fields.size() > 2 && fields[0] == "events" ? parse_integer(fields[1]) : std::nullopt;
}

void check_readable(const fs::path& file) {
  const std::string suffix = file.extension().string();
  if (suffix == ".lz4" || suffix == ".lzf" || suffix == ".snappy") {
    throw InputError(Origin::of(file), "muster cannot unpack Spark's " + suffix.substr(1),
                     "download the log from the History Server, which unpacks it, or set "
                     "spark.eventLog.compression.codec to zstd");
  }
  if (suffix == ".compact") {
    throw InputError(Origin::of(file), "compaction has dropped this log's finished tasks",
                     "leave it out, or use a copy from before");
  }
}

LogFiles rolled_log(const fs::path& folder, const std::vector<fs::path>& entries) {
  LogFiles log{.path = folder};
  std::map<std::int64_t, std::string> parts;
  for (const fs::path& entry : entries) {
    log.in_progress |= entry.extension() == kUnfinishedSuffix;
    const auto number = number_of_part(entry);
    if (!number) continue;
    check_readable(entry);
    // An unpacked copy may lie beside a part.
    parts.try_emplace(*number, entry);
  }
  for (const auto& [number, part] : parts) {
    log.parts.push_back(part);
    if (number == std::ssize(log.parts)) continue;
    throw InputError(Origin::of(folder),
                     "part " + std::to_string(log.parts.size()) + " of this rolled log is missing",
                     "copy the whole folder");
  }
  return log;
}

void collect_logs(const fs::path& path, bool may_descend, std::vector<LogFiles>& logs) {
  std::error_code absent;
  if (!fs::is_directory(path, absent)) {
    check_readable(path);
    logs.push_back({path, {path}, path.extension() == kUnfinishedSuffix});
    return;
  }
  const std::vector<fs::path> entries = entries_in(path);
  if (std::ranges::any_of(entries,
                          [](const auto& each) { return number_of_part(each).has_value(); })) {
    logs.push_back(rolled_log(path, entries));
  } else if (may_descend) {
    for (const fs::path& entry : entries) collect_logs(entry, false, logs);
  } else {
    logs.push_back({path});
  }
}

}  // namespace

std::vector<LogFiles> event_logs_at(const Value& path) {
  const std::string whole = resolve_path(as_name(path), path.origin);
  std::error_code absent;
  std::vector<LogFiles> logs;
  for (const std::string& each :
       fs::is_directory(whole, absent) ? std::vector{whole} : files_matching(path).files)
    collect_logs(each, true, logs);
  return logs;
}

}  // namespace muster
