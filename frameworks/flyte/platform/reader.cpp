#include "frameworks/flyte/platform/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "document/scalars.hpp"
#include "frameworks/flyte/platform/settings.hpp"
#include "frameworks/flyte/platform/sources.hpp"
#include "frameworks/flyte/traps.hpp"
#include "frameworks/spark/reader.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/inter_pod_reader.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"

namespace muster {
namespace {

// The keys of task_resources in lower case, and the resource of each. FlyteAdmin still accepts
// `storage`, and does nothing with it.
constexpr auto kAdminResourceKeys = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"cpu", kCpuName},
    {"memory", kMemoryName},
    {"gpu", kFlyteGpu},
    {"ephemeralstorage", kDiskName},
    {"storage", ""},
});

// Flyte takes one toleration where a list is expected.
std::vector<Toleration> as_flyte_tolerations(const Value& value) {
  return value.is_map() ? std::vector{as_toleration(value)} : as_tolerations(value);
}

// Flyte takes text with commas where a list is expected.
std::vector<std::string> as_flyte_names(const Value& value) {
  if (!value.is_scalar()) return as_names(value);
  const std::vector<std::string_view> names = split(value.text, ',');
  return {names.begin(), names.end()};
}

// A placeholder whose value comes from FlyteAdmin's environment is left without one.
Labels as_template_data(const Value& data, bool within_list) {
  Labels values;
  for (const Value* entry : entries_of(data)) {
    const std::string text = as_text(flyte_setting(*entry, "value"));
    if (!text.empty())
      values[within_list ? entry->key : keys_seen_by_flyte(data, *entry).front()] = text;
  }
  return values;
}

class PlatformReader {
 public:
  explicit PlatformReader(Notes& notes) : notes_(&notes) {}

  [[nodiscard]] FlytePlatform platform_of(FlyteSources sources) && {
    const auto section = [&](const char* name) -> const Value& {
      return flyte_setting(sources.settings, name);
    };
    const Value& plugins = section("plugins");
    read_k8s(flyte_setting(plugins, "k8s"));
    warn_of_misplaced(plugins, "k8s");
    read_co_pilot(flyte_setting(flyte_setting(plugins, "k8s"), "co-pilot"));
    read_spark_plugin(flyte_setting(plugins, "spark"));
    read_ray_plugin(flyte_setting(plugins, "ray"));
    read_propeller(section("propeller"));
    read_task_resources(section("task_resources"));
    take(section("flyteadmin"), "interruptible", platform_.interruptible_by_default, as_flag);
    read_projects(section("namespace_mapping"), section("domains"), section("cluster_resources"));
    read_own_settings(section("muster"));
    platform_.projects.templates = std::move(sources.templates);
    platform_.propeller_namespace = sources.propeller_namespace;
    for (const Value& object : sources.pod_templates) {
      platform_.pod_templates[required_name(object)][as_text(object["metadata"]["namespace"])] =
          read_flyte_pod_template(object, *notes_);
    }
    if (!section("task_resources").is_map()) warn_of_unused_sizes(flyte_setting(plugins, "k8s"));
    if (sources.settings.items.empty() && !sources.configures_admin)
      notes_->assume_of_pods("Flyte has no tolerations or selectors of its own (flyteConfig).");
    if (!sources.configures_admin) assume_no_limits();
    return std::move(platform_);
  }

 private:
  template <typename Target, typename Read>
  void take(const Value& section, const char* key, Target& target, Read read) {
    known_.emplace_back(key);
    const Value& value = flyte_setting(section, key);
    // An empty map holds no setting, so it leaves the built-in value alone.
    if (value.kind == Value::Kind::kNull || (value.is_map() && value.items.empty())) return;
    target = read(value);
    platform_.origins[key] = value.origin;
  }

  // Flyte silently ignores keys that it does not know. Call this after reading the section.
  void warn_of_misplaced(const Value& parent, const std::string& name) {
    const std::vector<std::string> known = std::exchange(known_, {});
    Value unread = flyte_setting(parent, name);
    std::erase_if(unread.items, [&](const Value& entry) {
      return std::ranges::count(known, lower_case(entry.key)) > 0;
    });
    unread.warn_of_typos(known, *notes_);
    const Value astray = parent.only(known);
    for (const Value& entry : astray.items)
      notes_->warn(entry.origin, entry.key + " is not read here; move it under " + name);
  }

  // Reads a setting whose keys the user chooses.
  template <typename Map, typename Read>
  Map read_keyed(const Value& setting, Read read) {
    Map map;
    for (const Value* entry : entries_of(setting)) {
      const std::vector<std::string> keys = keys_seen_by_flyte(setting, *entry);
      for (const std::string& key : keys) map[key] = read(*entry);
      if (keys.back() == entry->key) continue;
      platform_.traps.emplace(
          lower_case(setting.key),
          Misconfiguration{
              std::string(flyte_traps::kLowerCasedKey), entry->origin,
              fmt::format("Flyte lower-cases the keys of {}, so pods get {} {} {}", setting.key,
                          keys.back(), keys.size() == 1 ? "in place of" : "as well as", entry->key),
              fmt::format("write it as a list, whose keys are kept: {}: [{{{}: ...}}]", setting.key,
                          entry->key)});
    }
    return map;
  }

  void read_k8s(const Value& k8s) {
    FlytePlatform& p = platform_;
    const auto labels = [&](const Value& value) { return read_keyed<Labels>(value, as_text); };
    take(k8s, "resource-tolerations", p.resource_tolerations, [&](const Value& value) {
      return read_keyed<decltype(p.resource_tolerations)>(value, as_flyte_tolerations);
    });
    take(k8s, "default-tolerations", p.default_tolerations, as_flyte_tolerations);
    take(k8s, "interruptible-tolerations", p.interruptible_tolerations, as_flyte_tolerations);
    take(k8s, "default-node-selector", p.default_node_selector, labels);
    take(k8s, "interruptible-node-selector", p.interruptible_node_selector, labels);
    take(k8s, "interruptible-node-selector-requirement", p.interruptible_requirement,
         as_requirement);
    take(k8s, "non-interruptible-node-selector-requirement", p.non_interruptible_requirement,
         as_requirement);
    take(k8s, "default-affinity", p.default_affinity, node_affinity_in);
    take(k8s, "default-affinity", p.default_pod_affinity,
         [&](const Value& value) { return read_pod_affinity(value, *notes_); });
    take(k8s, "default-labels", p.default_labels, labels);
    take(k8s, "default-annotations", p.default_annotations, labels);
    take(k8s, "scheduler-name", p.scheduler_name, as_text);
    take(k8s, "default-pod-template-name", p.default_pod_template_name, as_text);
    take(k8s, "gpu-resource-name", p.gpu_resource, as_name);
    take(k8s, "gpu-device-node-label", p.gpu_device_label, as_name);
    take(k8s, "gpu-partition-size-node-label", p.gpu_partition_label, as_name);
    take(k8s, "gpu-unpartitioned-node-selector-requirement", p.unpartitioned_requirement,
         as_requirement);
    take(k8s, "gpu-unpartitioned-toleration", p.unpartitioned_toleration, as_toleration);
    take(k8s, "add-tolerations-for-extended-resources", p.tolerated_extended_resources,
         as_flyte_names);
    take(k8s, "delete-resource-on-finalize", p.delete_on_finalize, as_flag);
    for (const char* key : {"enable-host-networking-pod", "pod-pending-timeout"}) {
      const Value& value = flyte_setting(k8s, key);
      if (value.text != "false" && value.text != "0" && value.text != "0s")
        warn_not_modelled(value, *notes_);
    }
  }

  void read_co_pilot(const Value& co_pilot) {
    Container& container = platform_.co_pilot;
    take(co_pilot, "name", container.name, as_text);
    take(co_pilot, "cpu", container.requests[std::string(kCpuName)], as_quantity);
    take(co_pilot, "memory", container.requests[std::string(kMemoryName)], as_quantity);
    take(co_pilot, "timeout", platform_.co_pilot_timeout, as_duration);
    container.limits = container.requests;
    platform_.origins["co-pilot"] = co_pilot.origin;
  }

  void read_spark_plugin(const Value& spark) {
    platform_.spark_defaults.override_with(
        as_spark_conf(flyte_setting(spark, "spark-config-default")));
    for (const Value& feature : flyte_setting(spark, "features").list())
      platform_.spark_features.try_emplace(as_name(feature.require("name")),
                                           as_spark_conf(feature["spark-config"]));
  }

  void read_ray_plugin(const Value& ray) {
    take(ray, "shutdownAfterJobFinishes", platform_.ray_shuts_down, as_flag);
    take(ray, "ttlSecondsAfterFinished", platform_.ray_time_to_live, as_seconds);
    take(ray, "logsSidecar", platform_.ray_logs_sidecar, [&](const Value& value) {
      return Container{.name = as_text(value["name"]),
                       .requests = read_resources(value["resources"]["requests"], *notes_),
                       .limits = read_resources(value["resources"]["limits"], *notes_)};
    });
  }

  void read_propeller(const Value& propeller) {
    FlytePlatform& p = platform_;
    take(propeller, "max-ttl-hours", p.workflow_ttl_hours, any_integer);
    take(propeller, "gc-interval", p.gc_interval, as_positive_duration);
    known_.clear();
    const Value& config = flyte_setting(propeller, "node-config");
    take(config, "max-node-retries-system-failures", p.system_retries,
         integer_in(0, limits::kRetries));
    take(config, "interruptible-failure-threshold", p.interruptible_threshold, any_integer);
    take(config, "default-max-attempts", p.default_max_attempts, integer_in(0, limits::kRetries));
    take(config, "ignore-retry-cause", p.ignore_retry_cause, as_flag);
    const Value& deadlines = flyte_setting(config, "default-deadlines");
    take(deadlines, "node-execution-deadline", p.node_execution_deadline, as_duration);
    take(deadlines, "node-active-deadline", p.node_active_deadline, as_duration);
    warn_of_misplaced(propeller, "node-config");
    propeller.warn_of_typos({"node-config"}, *notes_);
  }

  void read_task_resources(const Value& resources) {
    platform_.origins["task_resources"] = resources.origin;
    for (const Value& side : resources.map()) {
      const std::string name = lower_case(side.key);
      if (name == "defaults" || name == "limits") {
        read_admin_amounts(side,
                           name == "limits" ? platform_.task_limits : platform_.task_defaults);
      } else {
        warn_of_unknown(side, {"defaults", "limits"});
      }
    }
  }

  // A resource that is left out keeps FlyteAdmin's built-in value.
  void read_admin_amounts(const Value& amounts, ResourceList& list) {
    for (const Value& entry : amounts.map()) {
      const auto* known = std::ranges::find(kAdminResourceKeys, lower_case(entry.key),
                                            [](const auto& each) { return each.first; });
      if (known == kAdminResourceKeys.end()) {
        warn_of_unknown(entry, {"cpu", "memory", "gpu", "ephemeralStorage"});
      } else if (!known->second.empty() && entry.kind != Value::Kind::kNull) {
        list[std::string(known->second)] = as_quantity(entry);
      }
    }
  }

  void warn_of_unknown(const Value& entry, const std::vector<std::string>& known) {
    notes_->warn(entry.origin, fmt::format("Flyte ignores the key {}; {}", in_quotes(entry.key),
                                           suggestion(entry.key, known)));
  }

  void read_projects(const Value& mapping, const Value& domains, const Value& cluster_resources) {
    FlyteProjects& projects = platform_.projects;
    if (const std::string given = as_text(flyte_setting(mapping, "template")); !given.empty())
      projects.namespace_template = given;
    if (domains.is_list()) {
      projects.domains = as_list_of(domains, [](const Value& each) {
        const std::string id = as_name(each.require("id"));
        return FlyteProjects::Domain{id, each.find("name") != nullptr ? as_name(each["name"]) : id};
      });
    }
    projects.common_data =
        as_template_data(flyte_setting(cluster_resources, "templateData"), /*within_list=*/false);
    const Value& by_domain = flyte_setting(cluster_resources, "customData");
    for (const Value* domain : entries_of(by_domain))
      projects.domain_data[domain->key] = as_template_data(*domain, by_domain.is_list());
  }

  void read_own_settings(const Value& settings) {
    settings.allow_only({"keepOffSpot"});
    settings["keepOffSpot"].allow_only(keys_of(flyte_roles()));
    for (const Value& type : settings["keepOffSpot"].map())
      platform_.kept_off_spot[type.key] = as_flyte_roles(type, type.key);
  }

  // The charts set these keys beside task_resources, so they mislead only where it is missing.
  void warn_of_unused_sizes(const Value& k8s) {
    const Value sizes = k8s.only({"default-cpus", "default-memory"});
    for (const Value& size : sizes.items) {
      notes_->warn(size.origin, size.key +
                                    " does nothing, as FlyteAdmin's defaults come first; set "
                                    "task_resources.defaults");
    }
  }

  // Nearly every installation raises the built-in limits, so they would refuse tasks on a guess.
  void assume_no_limits() {
    platform_.task_limits.clear();
    notes_->assume_of_pods(
        "FlyteAdmin has its built-in defaults of 2 CPUs and 200Mi, and limits that allow every "
        "task. Unless raised, its limits are 2 CPUs, 1Gi and 1 GPU (flyteConfig.task_resources).");
  }

  Notes* notes_;
  FlytePlatform platform_;
  // The keys that have been looked for in the current section.
  std::vector<std::string> known_;
};

FlytePlatform read_flyte_platform(const Value& config, WorkloadContext& context) {
  FlytePlatform platform =
      PlatformReader(context.notes()).platform_of(gather_flyte_sources(config, context));
  if (!platform.default_annotations.contains(kSafeToEvict)) {
    platform.traps.emplace(
        "default-annotations",
        Misconfiguration{std::string(flyte_traps::kEvictable),
                         platform.source_of("default-annotations").origin,
                         "default-annotations replaces Flyte's own, so Cluster Autoscaler may "
                         "evict running tasks",
                         fmt::format("add {}: \"false\" to it", kSafeToEvict)});
  }
  return platform;
}

}  // namespace

const FlytePlatform& flyte_platform(WorkloadContext& context) {
  return context.platform(kFlyteConfigKey, read_flyte_platform);
}

FlytePod read_flyte_pod_template(const Value& object, Notes& notes) {
  return {
      read_traced_pod(object.require("template"), "PodTemplate " + required_name(object), notes),
      "", object.origin};
}

std::set<std::string> as_flyte_roles(const Value& list, const std::string& type,
                                     const std::vector<FlyteRole>& groups) {
  std::vector<std::string> known = flyte_roles().at(type);
  for (const FlyteRole& group : groups) known.push_back(group.name);
  std::set<std::string> roles;
  for (const Value* each : one_or_more(list)) {
    const std::string& role = *roles.insert(lower_case(as_name(*each))).first;
    if (std::ranges::count(known, role) == 0)
      each->refuse("which is no role of " + type, suggestion(role, known));
  }
  return roles;
}

}  // namespace muster
