#include "formats/objects/object.hpp"

#include <algorithm>
#include <array>

#include "formats/scalars.hpp"
#include "formats/yaml.hpp"

namespace muster {
namespace {

constexpr auto kUnread = std::to_array<std::string_view>({
    "args",
    "command",
    "containerStatuses",
    "env",
    "envFrom",
    "images",
    "initContainerStatuses",
    "kubectl.kubernetes.io/last-applied-configuration",
    "livenessProbe",
    "managedFields",
    "nodeInfo",
    "projected",
    "readinessProbe",
    "securityContext",
    "startupProbe",
    "volumeMounts",
});

void drop_below(Value& value) {
  if (is_free_form(value) && value.key != "annotations") return;
  if (value.is_map()) {
    std::erase_if(value.items, [](const Value& entry) {
      return std::ranges::find(kUnread, entry.key) != kUnread.end();
    });
  }
  for (Value& item : value.items) drop_below(item);
  value.items.shrink_to_fit();
}

}  // namespace

std::string kind_of_object(const Value& document) {
  const Value* kind = document.is_map() ? document.find("kind") : nullptr;
  if (kind != nullptr) return as_name(*kind);
  throw InputError(document.origin, "this is neither a Scenario nor a Kubernetes object",
                   "begin it with apiVersion and kind");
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

void warn_not_modelled(const Value& field, Notes& notes) {
  if (field.items.empty() && field.text.empty()) return;
  notes.warn(field.origin, field.key + " is not modelled");
}

void unfold_configuration(Value& object) {
  if (object["kind"].text != "ConfigMap" || !object["data"][kVolcanoConfKey].is_scalar()) return;
  Value& data = *std::ranges::find(object.items, "data", &Value::key);
  Value& file = *std::ranges::find(data.items, kVolcanoConfKey, &Value::key);
  std::vector<Value> documents = parse_embedded_yaml(file);
  if (documents.empty()) file.refuse("with nothing in it", "give it actions and tiers");
  file = std::move(documents.front());
  file.rename(std::string(kVolcanoConfKey));
}

bool is_free_form(const Value& map) {
  return map.key == "labels" || map.key == "annotations" || map.key == "matchLabels" ||
         map.key == "nodeSelector";
}

void drop_unread_fields(Value& object) {
  if (object.is_map() && object["kind"].text != "Scenario" &&
      object["kind"].text != "KubeSchedulerConfiguration") {
    drop_below(object);
  }
}

}  // namespace muster
