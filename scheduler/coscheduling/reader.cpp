// The Coscheduling plugin's part of a KubeSchedulerConfiguration.

#include <algorithm>

#include "document/scalars.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"

namespace muster {
namespace {

// Null if it is absent.
Value* entry_named(Value& map, std::string_view key) {
  const auto found = std::ranges::find(map.items, key, &Value::key);
  return found == map.items.end() || !map.is_map() ? nullptr : &*found;
}

bool is_the_plugin(const Value& entry) { return entry["name"].text == "Coscheduling"; }

void read_plugin_args(const Value& args, CoschedulingConfig& config, Notes& notes) {
  for (const Value& argument : args.map()) {
    if (argument.key == "permitWaitingTimeSeconds") {
      if (as_seconds(argument) > 0) config.permit_waiting_time = as_seconds(argument);
    } else if (argument.key == "podGroupBackoffSeconds") {
      config.backoff = as_seconds(argument);
    } else if (argument.key == "podGroupRejectPercentage") {
      config.reject_percentage = as_integer(argument, 0, 100);
    } else if (argument.key != "apiVersion" && argument.key != "kind") {
      notes.warn(argument.origin, argument.key + " of Coscheduling is not modelled");
    }
  }
}

// Returns whether the profile enables it. It sorts the queue in place of kube-scheduler's own.
bool take_plugin_from(Value& plugins) {
  bool enabled = false;
  for (Value& point : plugins.items) {
    if (Value* list = entry_named(point, "enabled"))
      enabled |= std::erase_if(list->items, is_the_plugin) > 0;
  }
  if (!enabled) return false;
  std::erase_if(plugins.items, [](const Value& point) { return point.key == "queueSort"; });
  for (Value& point : plugins.items) {
    if (Value* list = entry_named(point, "disabled"))
      std::erase_if(list->items,
                    [](const Value& each) { return each["name"].text == "PrioritySort"; });
  }
  return true;
}

}  // namespace

void read_scheduler_configuration(const Value& object, Reading& reading) {
  CoschedulingConfig& config = reading.scenario->settings.coscheduling;
  Value rest = object;
  Value* profiles = entry_named(rest, "profiles");
  for (Value& profile : profiles != nullptr ? std::span(profiles->items) : std::span<Value>()) {
    Value* plugins = entry_named(profile, "plugins");
    if (plugins == nullptr || !take_plugin_from(*plugins)) continue;
    const std::string name = as_text(profile["schedulerName"]);
    config.profiles.emplace(name.empty() ? kDefaultSchedulerName : name);
    Value* arguments = entry_named(profile, "pluginConfig");
    if (arguments == nullptr) continue;
    for (const Value& entry : arguments->list()) {
      if (is_the_plugin(entry)) read_plugin_args(entry["args"], config, reading.notes());
    }
    std::erase_if(arguments->items, is_the_plugin);
  }
  read_kube_configuration(rest, reading);
}

}  // namespace muster
