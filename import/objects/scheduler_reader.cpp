#include "import/objects/scheduler_reader.hpp"

#include <algorithm>

namespace muster {

std::span<const SchedulerFile* const> scheduler_files() {
  static const auto all = [] {
    std::vector<const SchedulerFile*> files;
    for (const SchedulerReader& reader : scheduler_readers()) {
      if (!reader.inputs.file.key.empty()) files.push_back(&reader.inputs.file);
    }
    return files;
  }();
  return all;
}

bool has_scheduler_prefix(std::string_view key) {
  return std::ranges::any_of(scheduler_readers(), [&](const SchedulerReader& reader) {
    return !reader.inputs.key_prefix.empty() && key.starts_with(reader.inputs.key_prefix);
  });
}

}  // namespace muster
