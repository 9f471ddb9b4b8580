#include "frameworks/flyte/platform_reader.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "document/files.hpp"
#include "document/scalars.hpp"
#include "document/yaml.hpp"
#include "frameworks/spark/reader.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/inter_pod_reader.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/objects/reading_order.hpp"

namespace muster {
namespace {

// Flyte takes one toleration where a list is expected.
std::vector<Toleration> as_flyte_tolerations(const Value& value) {
  return value.is_map() ? std::vector{as_toleration(value)} : as_tolerations(value);
}

Labels as_flyte_labels(const Value& value) {
  Labels labels;
  for (const Value* entry : entries_of(value)) labels[entry->key] = as_text(*entry);
  return labels;
}

void merge_task_resources(const Value& value, ResourceList& list) {
  value.allow_only({"cpu", "memory", "gpu", "storage", "ephemeralStorage"});
  for (const auto& [name, amount] : as_resources(value))
    list[name == "ephemeralStorage" ? std::string(kDiskName) : name] = amount;
}

class PlatformReader {
 public:
  explicit PlatformReader(Notes& notes) : notes_(&notes) {}

  // Returns whether the document held any of Flyte's settings.
  bool read_document(const Value& document) {
    const int before = sections_;
    if (document.is_map() && document["kind"].text == "PodTemplate") {
      read_template(document);
    } else if (document.is_map() && document["kind"].text == "ConfigMap") {
      for (const Value& file : document["data"].map()) {
        if (!file.is_scalar() || (!file.key.ends_with(".yaml") && !file.key.ends_with(".yml")))
          continue;
        for (const Value& each : parse_embedded_yaml(file)) search(each);
      }
    } else if (document.is_map() && document["kind"].text.ends_with("List")) {
      for (const Value& item : document["items"].list()) read_document(item);
    } else {
      search(document);
    }
    return sections_ > before;
  }

  [[nodiscard]] FlytePlatform take() { return std::move(platform_); }

 private:
  // Each Helm chart nests the same sections at a different depth.
  void search(const Value& value) {
    if (!value.is_map() || value["enabled"].text == "false") return;
    for (const Value& entry : value.items) {
      if (!entry.is_map()) continue;
      ++sections_;
      if (entry.key == "plugins") {
        read_k8s(entry["k8s"]);
        warn_of_misplaced(entry, "k8s");
        read_spark_plugin(entry["spark"]);
      } else if (entry.key == "propeller") {
        read_node_config(entry["node-config"]);
        warn_of_misplaced(entry, "node-config");
      } else if (entry.key == "task_resources") {
        read_task_resources(entry);
      } else if (entry.key == "muster") {
        read_own_settings(entry);
      } else {
        --sections_;
        search(entry);
      }
    }
  }

  template <typename Target, typename Read>
  void take_setting(const Value& section, const char* key, Target& target, Read read) {
    known_.emplace_back(key);
    const Value* value = section.find(key);
    if (value == nullptr) return;
    target = read(*value);
    platform_.origins[key] = value->origin;
  }

  // Flyte silently ignores keys that it does not know. Call this after reading the section.
  void warn_of_misplaced(const Value& parent, const std::string& section) {
    const std::vector<std::string> known = std::exchange(known_, {});
    parent[section].warn_of_typos(known, *notes_);
    if (parent.key == "propeller") parent.warn_of_typos({section}, *notes_);
    const Value astray = parent.only(known);
    for (const Value& entry : astray.items)
      notes_->warn(entry.origin, entry.key + " is not read here; move it under " + section);
  }

  void read_k8s(const Value& k8s) {
    FlytePlatform& p = platform_;
    const auto by_resource = [](const Value& value) {
      std::map<std::string, std::vector<Toleration>> tolerations;
      for (const Value* entry : entries_of(value))
        tolerations[entry->key] = as_flyte_tolerations(*entry);
      return tolerations;
    };
    take_setting(k8s, "resource-tolerations", p.resource_tolerations, by_resource);
    take_setting(k8s, "default-tolerations", p.default_tolerations, as_flyte_tolerations);
    take_setting(k8s, "interruptible-tolerations", p.interruptible_tolerations,
                 as_flyte_tolerations);
    take_setting(k8s, "default-node-selector", p.default_node_selector, as_flyte_labels);
    take_setting(k8s, "interruptible-node-selector", p.interruptible_node_selector,
                 as_flyte_labels);
    take_setting(k8s, "interruptible-node-selector-requirement", p.interruptible_requirement,
                 as_requirement);
    take_setting(k8s, "non-interruptible-node-selector-requirement",
                 p.non_interruptible_requirement, as_requirement);
    take_setting(k8s, "default-affinity", p.default_affinity, node_affinity_in);
    take_setting(k8s, "default-affinity", p.default_pod_affinity,
                 [&](const Value& value) { return read_pod_affinity(value, *notes_); });
    take_setting(k8s, "default-labels", p.default_labels, as_flyte_labels);
    take_setting(k8s, "default-annotations", p.default_annotations, as_flyte_labels);
    take_setting(k8s, "scheduler-name", p.scheduler_name, as_text);
    take_setting(k8s, "default-pod-template-name", p.default_pod_template_name, as_text);
    take_setting(k8s, "gpu-resource-name", p.gpu_resource, as_name);
    take_setting(k8s, "gpu-device-node-label", p.gpu_device_label, as_name);
    take_setting(k8s, "gpu-partition-size-node-label", p.gpu_partition_label, as_name);
    take_setting(k8s, "gpu-unpartitioned-node-selector-requirement", p.unpartitioned_requirement,
                 as_requirement);
    take_setting(k8s, "gpu-unpartitioned-toleration", p.unpartitioned_toleration, as_toleration);
    take_setting(k8s, "add-tolerations-for-extended-resources", p.tolerated_extended_resources,
                 as_names);
    take_setting(k8s, "default-cpus", p.default_cpus, as_quantity);
    take_setting(k8s, "default-memory", p.default_memory, as_quantity);
  }

  void read_spark_plugin(const Value& spark) {
    platform_.spark_defaults.override_with(as_spark_conf(spark["spark-config-default"]));
    for (const Value& feature : spark["features"].list())
      platform_.spark_features.try_emplace(as_name(feature.require("name")),
                                           as_spark_conf(feature["spark-config"]));
  }

  void read_node_config(const Value& config) {
    FlytePlatform& p = platform_;
    take_setting(config, "max-node-retries-system-failures", p.system_retries,
                 integer_in(0, limits::kRetries));
    take_setting(config, "interruptible-failure-threshold", p.interruptible_threshold, any_integer);
    take_setting(config, "default-max-attempts", p.default_max_attempts,
                 integer_in(0, limits::kRetries));
    take_setting(config, "ignore-retry-cause", p.ignore_retry_cause, as_flag);
  }

  // A resource that is left out keeps FlyteAdmin's built-in value.
  void read_task_resources(const Value& resources) {
    if (platform_.origins.insert_or_assign("task_resources", resources.origin).second) {
      platform_.task_defaults = container_of("", 2000, 200).requests;
      platform_.task_limits = container_of("", 2000, 1024).requests;
      platform_.task_limits["gpu"] = Quantity::whole(1);
    }
    resources.allow_only({"defaults", "limits"});
    merge_task_resources(resources["defaults"], platform_.task_defaults);
    merge_task_resources(resources["limits"], platform_.task_limits);
  }

  void read_own_settings(const Value& settings) {
    settings.allow_only({"keepOffSpot"});
    settings["keepOffSpot"].allow_only(keys_of(flyte_roles()));
    for (const Value& type : settings["keepOffSpot"].map())
      platform_.kept_off_spot[type.key] = as_flyte_roles(type, type.key);
  }

  void read_template(const Value& object) {
    ++sections_;
    const ObjectName name = name_of_object(object);
    platform_.pod_templates[required_name(object)][name.name_space] =
        read_traced_pod(object.require("template"), "PodTemplate " + name.name, *notes_);
  }

  Notes* notes_;
  FlytePlatform platform_;
  int sections_ = 0;
  std::vector<std::string> known_;
};

void read_layer(const Value& layer, PlatformReader& reader, const ReadObserver& on_read) {
  bool found = layer.is_map() && (reader.read_document(layer) || layer.items.empty());
  if (!layer.is_map()) {
    for (const std::string& file : files_matching(layer).files) {
      for (const Value& document : read_documents(file, layer.origin, on_read))
        found |= reader.read_document(document);
    }
  }
  if (found) return;
  layer.refuse("which has none of plugins, propeller and task_resources",
               "give FlytePropeller's configuration, its ConfigMap or Helm values");
}

FlytePlatform read_flyte_platform(const Value& config, WorkloadContext& context) {
  const std::span<const Value> objects = context.objects();
  Notes& notes = context.notes();
  PlatformReader reader(notes);
  bool configured = config.kind != Value::Kind::kNull;
  for (const std::size_t index : reading_order(objects)) {
    const Value& object = objects[index];
    const ObjectName name = name_of_object(object);
    const bool is_config =
        name.kind == "ConfigMap" && name.qualified().find(kFlyteConfigMapWord) != std::string::npos;
    if ((!is_config && name.kind != "PodTemplate") || !reader.read_document(object)) continue;
    context.mark_used(object);
    configured |= is_config;
  }
  for (const Value* layer : one_or_more(config)) read_layer(*layer, reader, context.on_read());
  if (!configured)
    notes.assume_of_pods("Flyte has no tolerations, selectors or limits of its own (flyteConfig).");
  return reader.take();
}

}  // namespace

const FlytePlatform& flyte_platform(WorkloadContext& context) {
  return context.platform(kFlyteConfigKey, read_flyte_platform);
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
