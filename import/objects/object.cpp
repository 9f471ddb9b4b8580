#include "import/objects/object.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "document/scalars.hpp"
#include "document/yaml.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/operators.hpp"

namespace muster {
namespace {

constexpr auto kUnread = std::to_array<std::string_view>({
    "args",
    "command",
    "env",
    "envFrom",
    "images",
    "kubectl.kubernetes.io/last-applied-configuration",
    "livenessProbe",
    "managedFields",
    "nodeInfo",
    "projected",
    "readinessProbe",
    "securityContext",
    "startupProbe",
    "userData",
});

// The file of a scheduler that a document with no kind is, or null.
const SchedulerFile* bare_file_in(const Value& document) {
  if (!document.is_map() || document.find("kind") != nullptr) return nullptr;
  for (const SchedulerFile* file : scheduler_files()) {
    if (!file->top_key.empty() && document.find(file->top_key) != nullptr) return file;
  }
  return nullptr;
}

// The word of the platform whose settings a document with no kind holds, or an empty one.
std::string_view platform_of_bare_file(const Value& document) {
  if (!document.is_map() || document.find("kind") != nullptr) return "";
  for (const FrameworkSettings& each : platforms()) {
    if (each.is_settings_file != nullptr && each.is_settings_file(document))
      return each.config_map_word;
  }
  return "";
}

Value config_map_of(Value content, std::string_view name, std::string_view file) {
  const Origin origin = content.origin;
  const auto text = [&](const char* key, std::string_view value) {
    return Value::scalar(origin, key, std::string(value));
  };
  const auto map = [&](const char* key, std::vector<Value> items) {
    return Value{
        .kind = Value::Kind::kMap, .origin = origin, .key = key, .items = std::move(items)};
  };
  content.rename(std::string(file));
  return map("", {text("kind", "ConfigMap"), map("metadata", {text("name", name)}),
                  map("data", {std::move(content)})});
}

// Of the states of a pod's containers, only the reasons for which they wait are read.
void keep_waiting_containers(Value& statuses) {
  std::erase_if(statuses.items, [](const Value& each) {
    return !each.is_map() || !each["state"].is_map() || each["state"].find("waiting") == nullptr;
  });
  for (Value& each : statuses.items) each = each.only({"state"});
}

void drop_below(Value& value, bool keeps_mounts) {
  if (is_free_form(value) && value.key != "annotations") return;
  if (value.is_list() && (value.key == "containerStatuses" || value.key == "initContainerStatuses"))
    keep_waiting_containers(value);
  if (value.is_map()) {
    // Such claims go to the pods that mount them.
    keeps_mounts |= value.find("volumeClaimPolicies") != nullptr;
    std::erase_if(value.items, [drops_mounts = !keeps_mounts &&
                                               value.find("name") != nullptr](const Value& entry) {
      // An operator's role, unlike a container, has no name, and its mounts select its volumes.
      return std::ranges::find(kUnread, entry.key) != kUnread.end() ||
             (drops_mounts && entry.key == "volumeMounts");
    });
  }
  for (Value& item : value.items) {
    if (!item.items.empty()) drop_below(item, keeps_mounts);
  }
  value.items.shrink_to_fit();
}

}  // namespace

std::string kind_of_object(const Value& document) {
  const Value* kind = document.is_map() ? document.find("kind") : nullptr;
  if (kind != nullptr) return as_name(*kind);
  if (bare_file_in(document) != nullptr || !platform_of_bare_file(document).empty())
    return "ConfigMap";
  std::vector<std::string> programs;
  for (const FrameworkSettings& each : platforms())
    programs.push_back(std::string(each.program) + "'s");
  throw InputError(document.origin, "this is neither a Scenario nor a Kubernetes object",
                   "begin it with apiVersion and kind, or name it in a Scenario if it is " +
                       joined(programs, " or "));
}

ObjectName name_of_object(const Value& object) {
  const std::string version = as_text(object["apiVersion"]);
  const Value& metadata = object["metadata"];
  const std::string name_space = as_text(metadata["namespace"]);
  return {
      .group = version.find('/') == std::string::npos ? "" : version.substr(0, version.find('/')),
      .kind = kind_of_object(object),
      .name_space = name_space.empty() ? "default" : name_space,
      .name = as_text(metadata["name"])};
}

std::string required_name(const Value& object) {
  return as_name(object.require("metadata").require("name"));
}

bool is_from_cluster(const Value& object) {
  const Value& metadata = object["metadata"];
  return metadata.find("uid") != nullptr || metadata.find("creationTimestamp") != nullptr;
}

bool is_manifest(const Value& object) {
  return !is_from_cluster(object) && object["status"].items.empty() &&
         object["metadata"]["ownerReferences"].items.empty();
}

void add_unmodelled(const Value& field, std::vector<Unmodelled>& unmodelled, Notes& notes) {
  warn_not_modelled(field, notes);
  if (!field.items.empty() || !field.text.empty()) unmodelled.push_back({field.origin, field.key});
}

void warn_not_modelled(const Value& field, Notes& notes) {
  if (field.items.empty() && field.text.empty()) return;
  notes.warn(field.origin, field.key + " is not modelled");
}

void unfold_configuration(Value& object) {
  if (const SchedulerFile* bare = bare_file_in(object)) {
    object = config_map_of(std::move(object), bare->config_map, bare->key);
  } else if (const std::string_view word = platform_of_bare_file(object); !word.empty()) {
    object = config_map_of(std::move(object), word, "settings.yaml");
  }
  if (object["kind"].text != "ConfigMap") return;
  for (const SchedulerFile* known : scheduler_files()) {
    const std::string_view key = known->key;
    if (!object["data"][key].is_scalar() ||
        object["data"][key].text.find(known->marker) == std::string::npos)
      continue;
    Value& data = *std::ranges::find(object.items, "data", &Value::key);
    Value& file = *std::ranges::find(data.items, key, &Value::key);
    std::vector<Value> documents = parse_embedded_yaml(file);
    if (documents.empty()) file.refuse("with nothing in it", "give it the scheduler's settings");
    file = std::move(documents.front());
    file.rename(std::string(key));
  }
}

bool configures_a_scheduler(const Value& config_map) {
  const std::string name = name_of_object(config_map).name;
  return std::ranges::any_of(scheduler_files(), [&](const SchedulerFile* each) {
    if (!name.empty() && (name == each->config_map || name == each->defaults_config_map))
      return true;
    const Value* file = config_map["data"].find(each->key);
    return file != nullptr && !file->is_scalar();
  });
}

bool is_free_form(const Value& map) {
  const std::string_view key = map.key;
  return key == "labels" || key == "annotations" || key == "matchLabels" || key == "nodeSelector";
}

void drop_unread_fields(Value& object) {
  if (object.is_map() && object["kind"].text != "Scenario" &&
      object["kind"].text != "KubeSchedulerConfiguration") {
    const OperatorArguments arguments(object);
    // The pods of a workflow get only the volumes that they mount.
    drop_below(object, find_workflow_kind({.kind = object["kind"].text}) != nullptr);
    arguments.restore(object);
  }
}

std::string service_called(const std::string& owner_kind, const std::string& owner_name) {
  // A Deployment's ReplicaSets are called NAME-HASH.
  if (owner_kind == "ReplicaSet") return owner_name.substr(0, owner_name.rfind('-'));
  return owner_kind == "StatefulSet" ? owner_name : "";
}

}  // namespace muster
