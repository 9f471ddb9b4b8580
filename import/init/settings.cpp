#include "import/init/settings.hpp"

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "import/cloud/cluster_autoscaler_reader.hpp"
#include "import/cloud/node_class_reader.hpp"
#include "import/devices/device_excerpts.hpp"
#include "import/devices/device_objects.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/init/scheduler_initializer.hpp"
#include "import/objects/object.hpp"
#include "import/redaction/redaction.hpp"
#include "import/snapshot/gaps.hpp"
#include "scheduler/core/registry.hpp"

namespace muster::init {
namespace {

constexpr std::string_view kKindsWithASpec = "/LimitRange /ResourceQuota karpenter.sh/NodePool";

bool has_plain_arguments(const std::string& name) {
  return std::ranges::any_of(scheduler_plugins(), [&](const SchedulerPlugin* plugin) {
    return is_among(name, plugin->answers.initializer.plain_plugins());
  });
}

void drop_foreign_arguments(YamlNode& node) {
  if (!has_plain_arguments(node["name"].scalar)) {
    std::erase_if(node.items, [](const YamlNode& each) {
      return each.key == "args" || each.key == "arguments";
    });
  }
  for (YamlNode& item : node.items) drop_foreign_arguments(item);
}

YamlNode head_of(const Value& object) {
  YamlNode head = YamlNode::object(object["apiVersion"].text, object["kind"].text, "");
  head.at("metadata").items.clear();
  for (const Value& entry : object["metadata"].only({"name", "namespace"}).items) {
    if (entry.is_scalar()) head.at("metadata").add(entry.key, YamlNode::text(entry.text));
  }
  if (head["metadata"].items.empty()) head.items.pop_back();
  return head;
}

std::optional<YamlNode> excerpt_of_config_map(const Value& object) {
  const bool is_expanders = object["metadata"]["name"].text == kPriorityExpanderConfig;
  YamlNode data;
  for (const Value& file : object["data"].map()) {
    if (file.key == "priorities" && is_expanders) data.add(file.key, copy_of(file, true));
    for (const SchedulerPlugin* plugin : scheduler_plugins()) {
      if (auto copy = plugin->answers.initializer.copy_file(file))
        data.add(file.key, std::move(*copy));
    }
  }
  if (data.items.empty()) return std::nullopt;
  YamlNode copy = head_of(object);
  copy.add("data", std::move(data));
  drop_foreign_arguments(copy);
  return copy;
}

}  // namespace

YamlNode copy_fields(const Value& object, const std::vector<std::string>& fields) {
  YamlNode copy = head_of(object);
  for (const Value& field : object.only(fields).items)
    copy.add_unless_empty(field.key, copy_of(field));
  drop_foreign_arguments(copy);
  return copy;
}

std::optional<YamlNode> excerpt_of_setting(const Value& object) {
  const ObjectName name = name_of_object(object);
  if (name.kind == "ConfigMap") return excerpt_of_config_map(redacted_object(object));
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    if (auto copy = plugin->answers.initializer.copy_object(object)) return copy;
  }
  if (name.group == kDeviceApi) return excerpt_of_device_object(object);
  if (const std::optional<YamlNode> fields = node_class_fields(object)) {
    YamlNode copy = head_of(object);
    append_to(copy.items, fields->items);
    return copy;
  }
  if (name.kind == kSnapshotGapsKind) return copy_fields(object, {"gaps"});
  if (name.kind == "RuntimeClass") return copy_fields(object, {"overhead", "scheduling"});
  if (name.kind == "PriorityClass" && !name.name.starts_with("system-"))
    return copy_fields(object, {"value", "globalDefault", "preemptionPolicy"});
  if (!is_among(name.group + "/" + name.kind, kKindsWithASpec)) return std::nullopt;
  YamlNode copy = copy_fields(object, {"spec"});
  if (name.kind == "NodePool" && !copy["spec"]["template"]["metadata"].items.empty()) {
    std::erase_if(copy.at("spec").at("template").at("metadata").items,
                  [](const YamlNode& each) { return each.key != "labels"; });
  }
  if (name.kind == "NodePool") copy_unreadiness(object, copy);
  return copy;
}

}  // namespace muster::init
