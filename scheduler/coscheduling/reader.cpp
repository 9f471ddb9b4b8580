// Reads the Coscheduling plugin's PodGroups, and its part of a KubeSchedulerConfiguration.

#include <algorithm>

#include "document/scalars.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "scheduler/coscheduling/config.hpp"
#include "scheduler/coscheduling/plugin.hpp"
#include "scheduler/kube/reader.hpp"

namespace muster::coscheduling {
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

void read_pod_group(const Value& object, ObjectReading& reading) {
  const Value& spec = object["spec"];
  spec.warn_of_typos({"minMember", "minResources", "scheduleTimeoutSeconds"}, reading.notes());
  ExistingGroup group{.name = required_name(object),
                      .scheduler = std::string(plugin().traits.name)};
  read_if_given(spec, "minMember", group.spec.min_member, integer_in(0));
  read_if_given(spec, "minResources", group.spec.min_resources, as_resources);
  read_if_given(spec, "scheduleTimeoutSeconds", group.spec.timeout, as_seconds);
  add_to_dump(object, std::move(group), reading);
}

JobScope scope_of_elastic_quota(const Value& object) {
  return jobs_in_namespace(name_of_object(object).name_space);
}

constexpr std::string_view kFileKey = "scheduler-config.yaml";

class Reader final : public SchedulerReader {
 public:
  Reader()
      : SchedulerReader(
            {.kinds = {{"scheduling.x-k8s.io", "PodGroup", read_pod_group},
                       {.group = "scheduling.x-k8s.io",
                        .kind = "ElasticQuota",
                        .scope_of = scope_of_elastic_quota}},
             .file = {.key = kFileKey,
                      .marker = "Coscheduling",
                      .kind = "KubeSchedulerConfiguration"},
             .setting_keys = {kPodGroupLabel},
             .group_key = kPodGroupLabel,
             .read_fields = "scheduleTimeoutSeconds",
             .read_arguments =
                 "permitWaitingTimeSeconds podGroupBackoffSeconds podGroupRejectPercentage"}) {}

  void read_config_map(const Value& config_map, ObjectReading& reading) const override {
    if (const Value& file = config_map["data"][kFileKey]; file.is_map())
      kube::read_configuration(file, reading);
  }

  void take_from_kube_configuration(Value& configuration, ObjectReading& reading) const override {
    CoschedulingConfig& config = reading.scenario->settings.plugins.edit<CoschedulingConfig>();

    Value* profiles = entry_named(configuration, "profiles");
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
  }

  void link(Scenario& scenario) const override {
    const auto has_its_group = [](const Workload* each) {
      return each->existing && each->existing->group &&
             each->existing->group->scheduler == plugin().traits.name;
    };
    if (!scenario.settings.profiles_given &&
        std::ranges::any_of(scenario.all_workloads(), has_its_group))
      scenario.settings.plugins.edit<CoschedulingConfig>().is_everywhere = true;
  }
};

}  // namespace

const SchedulerReader& reader() {
  static const Reader instance;
  return instance;
}

}  // namespace muster::coscheduling
