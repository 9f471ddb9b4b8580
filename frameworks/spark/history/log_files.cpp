#include "frameworks/spark/history/log_files.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>

#include "base/disclosure.hpp"
#include "base/text.hpp"
#include "document/files.hpp"
#include "document/scalars.hpp"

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

bool has_unknown_codec(const fs::path& file) {
  const fs::path suffix = file.extension();
  return suffix == ".lz4" || suffix == ".lzf" || suffix == ".snappy";
}

bool is_rolled_log(const fs::path& folder) {
  return std::ranges::any_of(entries_in(folder),
                             [](const auto& each) { return number_of_part(each).has_value(); });
}

void check_readable(const fs::path& file) {
  const Origin origin = Origin::of(without_credentials(file.string()));
  const std::string suffix = file.extension().string();
  if (has_unknown_codec(file)) {
    throw InputError(origin, "muster cannot unpack Spark's " + suffix.substr(1),
                     "leave this log out, and set spark.eventLog.compression.codec to zstd");
  }
  if (suffix == ".compact") {
    throw InputError(origin, "compaction has dropped this log's finished tasks",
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
    // A decompressed copy may lie beside a part.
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
  if (is_rolled_log(path)) {
    logs.push_back(rolled_log(path, entries));
  } else if (may_descend) {
    for (const fs::path& entry : entries) collect_logs(entry, false, logs);
  } else {
    logs.push_back({path});
  }
}

}  // namespace

std::vector<LogFiles> event_logs_at(const Value& paths) {
  std::vector<LogFiles> logs;
  for (const Value* path : one_or_more(paths)) {
    const std::string whole = resolve_path(as_name(*path), path->origin);
    std::error_code absent;
    for (const std::string& each :
         fs::is_directory(whole, absent) ? std::vector{whole} : files_matching(*path).files)
      collect_logs(each, true, logs);
  }
  return logs;
}

bool looks_like_event_log(const std::string& path) {
  const fs::path entry = path;
  std::error_code absent;
  if (fs::is_directory(entry, absent)) return entry.filename().string().starts_with("eventlog_v2_");
  if (!fs::is_regular_file(entry, absent)) return false;
  const fs::path suffix = entry.extension();
  if (suffix == ".zstd" || suffix == kUnfinishedSuffix || has_unknown_codec(entry)) return true;
  std::string start(256, '\0');
  std::ifstream(entry, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find("\"SparkListenerLogStart\"") != std::string::npos;
}

bool holds_only_event_logs(const std::string& folder) {
  const std::vector<fs::path> entries = entries_in(folder);
  const auto is_log = [](const fs::path& each) { return looks_like_event_log(each); };
  return is_rolled_log(folder) || (!entries.empty() && std::ranges::all_of(entries, is_log));
}

}  // namespace muster
