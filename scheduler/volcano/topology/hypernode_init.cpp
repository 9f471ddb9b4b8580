#include "scheduler/volcano/topology/hypernode_init.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/maps.hpp"
#include "import/dumps/excerpt.hpp"
#include "scheduler/volcano/topology/hypernode_reader.hpp"

namespace muster::volcano {
namespace {

bool is_hypernode(const Value& object) {
  const ObjectName name = name_of_object(object);
  return name.group == kTopologyGroup && name.kind == "HyperNode";
}

// Adds an empty map if there is no such entry.
Value& entry_at(Value& map, const std::string& key) {
  map.kind = Value::Kind::kMap;
  const auto found = std::ranges::find(map.items, key, &Value::key);
  return found != map.items.end()
             ? *found
             : map.items.emplace_back(
                   Value{.kind = Value::Kind::kMap, .origin = map.origin, .key = key});
}

void set_text(Value& map, const std::string& key, const std::string& text) {
  Value& entry = entry_at(map, key) = Value::scalar(map.origin, key, text);
  entry.quoted = true;
}

// The nodes that it picks by name. Nothing if a pattern cannot be evaluated.
std::optional<std::vector<std::string>> named_members(const HyperNode& item,
                                                      const std::vector<std::string>& names) {
  std::vector<std::string> members = item.node_names;
  for (const std::string& pattern : item.node_patterns) {
    const auto found = names_matching(pattern, names);
    if (!found) return std::nullopt;
    append_to(members, *found);
  }
  return members;
}

void select_by_label(Value& object, const std::string& label, const std::string& value) {
  Value& members = entry_at(entry_at(object, "spec"), "members");
  std::erase_if(members.items, [](const Value& member) {
    return member["type"].text == "Node" && member["selector"].find("labelMatch") == nullptr;
  });
  Value& member = members.items.emplace_back(Value{.origin = members.origin, .key = members.key});
  set_text(member, "type", "Node");
  set_text(entry_at(entry_at(entry_at(member, "selector"), "labelMatch"), "matchLabels"), label,
           value);
}

std::optional<HyperNode> readable_hypernode(const Value& object) {
  try {
    return is_hypernode(object) ? std::optional(as_hypernode(object)) : std::nullopt;
  } catch (const InputError&) {
    // It is reported when the object is copied.
    return std::nullopt;
  }
}

}  // namespace

void label_hypernode_members(init::ClusterDump& dump) {
  if (std::ranges::none_of(dump.objects, is_hypernode)) return;
  if (std::ranges::any_of(dump.of_kind("ConfigMap"), [](const Value* each) {
        return discovered_types_in((*each)["data"][kControllerKey]) != nullptr;
      })) {
    std::erase_if(dump.objects, [](const Value& each) {
      return readable_hypernode(each).value_or(HyperNode()).is_discovered;
    });
  }
  std::map<std::string, Value*> nodes;
  std::vector<std::string> names;
  for (Value& object : dump.objects) {
    const ObjectName name = name_of_object(object);
    if (name.kind == "Node") nodes[names.emplace_back(name.name)] = &object;
  }
  for (Value& object : dump.objects) {
    const std::optional<HyperNode> item = readable_hypernode(object);
    if (!item || (item->node_names.empty() && item->node_patterns.empty())) continue;
    const auto members = named_members(*item, names);
    if (!members) continue;
    const std::string label =
        item->tier == 1 ? "muster/rack" : fmt::format("muster/tier-{}", item->tier);
    for (const std::string& name : *members) {
      if (const auto node = nodes.find(name); node != nodes.end())
        set_text(entry_at(entry_at(*node->second, "metadata"), "labels"), label, item->name);
    }
    select_by_label(object, label, item->name);
  }
}

std::optional<YamlNode> copy_discovery(const Value& file) {
  const Value* types = discovered_types_in(file);
  if (types == nullptr) return std::nullopt;
  YamlNode source = YamlNode::map("source", YamlNode::word("label"));
  source.add("enabled", "true");
  source.at("config").add(types->key, copy_of(*types));
  return YamlNode::map(std::string(kDiscoveryKey), YamlNode::list({std::move(source)}));
}

}  // namespace muster::volcano
