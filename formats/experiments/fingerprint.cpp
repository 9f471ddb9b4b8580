#include "formats/experiments/fingerprint.hpp"

#include <glob.h>

#include <filesystem>
#include <memory>

#include "formats/files.hpp"
#include "formats/scenario/scenario_reader.hpp"

namespace muster {

void Fingerprint::add(std::string_view text) {
  const std::uint64_t size = text.size();
  crc_.process_bytes(&size, sizeof size);
  crc_.process_bytes(text.data(), text.size());
}

// The millions of values in a dump name no files.
void Fingerprint::add(const Value& value) { add_tree(value, is_scenario(value)); }

void Fingerprint::add(const Override& change) {
  for (const PathStep& step : change.path) add(step.name + "/" + std::to_string(step.index));
  add_tree(change.value, true);
}

void Fingerprint::add_tree(const Value& value, bool names_files) {
  add(value.key);
  add(value.text);
  add(std::to_string(value.items.size() * 4 + static_cast<std::size_t>(value.kind)));
  for (const Value& item : value.items) add_tree(item, names_files);
  if (names_files && value.is_scalar()) add_files_named_by(value);
}

// Only `include` takes folders, and only `file` takes patterns: any name could pass for either.
void Fingerprint::add_files_named_by(const Value& scalar) {
  const std::string path = resolve_path(scalar.text, scalar.origin);
  std::vector<std::string> files = {path};
  if (scalar.key == "include") files = files_at(path, scalar.origin);
  glob_t matches{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&matches, globfree);
  if (scalar.key == "file" && glob(path.c_str(), 0, nullptr, &matches) == 0) {
    files.assign(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  }
  for (const std::string& file : files) {
    std::error_code absent;
    if (scalar.key != "name" && std::filesystem::is_regular_file(file, absent)) {
      add(read_file(file, scalar.origin));
    }
  }
}

}  // namespace muster
