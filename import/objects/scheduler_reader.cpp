#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/operators.hpp"

#include <algorithm>

namespace muster {

std::span<const SchedulerFile* const> scheduler_files() {
  static const auto all = [] {
    std::vector<const SchedulerFile*> files;
    for (const SchedulerReader& reader : scheduler_readers()) {
      for (const SchedulerFile* file : {&reader.inputs.file, &reader.inputs.controller_file}) {
        if (!file->key.empty()) files.push_back(file);
      }
    }
    return files;
  }();
  return all;
}

bool holds_configuration_object(const Value& file) {
  return std::ranges::any_of(kind_readers(), [&](const KindReader& each) {
    return each.kind.ends_with("Configuration") &&
           file.text.find(std::string(each.group) + "/") != std::string::npos;
  });
}

bool picks_schedulers(const Value& object) {
  const ObjectName name = name_of_object(object);
  return name.kind == "Deployment" &&
         (is_operator(object) ||
          std::ranges::any_of(scheduler_readers(), [&](const SchedulerReader& reader) {
            return reader.is_admission_controller(name.name);
          }));
}

bool has_scheduler_prefix(std::string_view key) {
  return std::ranges::any_of(scheduler_readers(), [&](const SchedulerReader& reader) {
    return !reader.inputs.key_prefix.empty() && key.starts_with(reader.inputs.key_prefix);
  });
}

bool is_group_key(std::string_view key) {
  return !key.empty() &&
         std::ranges::any_of(scheduler_readers(), [&](const SchedulerReader& reader) {
           return reader.inputs.group_key == key;
         });
}

bool has_admitter_prefix(std::string_view key) {
  return std::ranges::any_of(scheduler_plugins(), [&](const SchedulerPlugin* plugin) {
    return plugin->traits.is_admitter() &&
           key.starts_with(plugin->answers.reader.inputs.key_prefix);
  });
}

bool is_admitter_queue_label(std::string_view key) {
  return std::ranges::any_of(scheduler_plugins(), [&](const SchedulerPlugin* plugin) {
    return plugin->traits.is_admitter() && key == plugin->traits.queue_label;
  });
}

}  // namespace muster
