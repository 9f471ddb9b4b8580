#include "import/devices/pool_devices.hpp"

#include "base/overloaded.hpp"
#include "document/scalars.hpp"
#include "import/devices/device_objects.hpp"

namespace muster {
namespace {

constexpr int kMostDevicesOfANode = 4096;

YamlNode yaml_of_attribute(const DeviceGroup::Attribute& attribute) {
  const auto typed = [](const char* type, const std::string& text) {
    return YamlNode::map(type, YamlNode::text(text));
  };
  return std::visit(
      Overloaded{[](bool flag) { return YamlNode::word(flag ? "true" : "false"); },
                 [](std::int64_t number) { return YamlNode::number(number); },
                 [](const std::string& text) { return YamlNode::text(text); },
                 [&](const DeviceGroup::Version& each) { return typed("version", each.text); }},
      attribute);
}

}  // namespace

std::vector<DeviceGroup> as_pool_devices(const Value& list) {
  int total = 0;
  return as_list_of(list, [&](const Value& entry) {
    entry.allow_only(
        {"driver", "count", "attributes", "capacity", "partitionable", "allowMultipleAllocations"});
    DeviceGroup group = device_in(entry, as_name(entry.require("driver")));
    group.count = as_integer(entry.require("count"), 0, kMostDevicesOfANode - total);
    total += group.count;
    return group;
  });
}

YamlNode yaml_of_devices(const std::vector<DeviceGroup>& groups) {
  YamlNode list = YamlNode::list();
  for (const DeviceGroup& group : groups) {
    const auto short_name = [&](const std::string& name) {
      return name.starts_with(group.driver + "/") ? name.substr(group.driver.size() + 1) : name;
    };
    YamlNode& entry = list.add("", YamlNode::map("driver", YamlNode::text(group.driver)));
    entry.add("count", YamlNode::number(group.count));
    for (const auto& [name, attribute] : group.attributes)
      entry.at("attributes").add(short_name(name), yaml_of_attribute(attribute));
    for (const auto& [name, amount] : group.capacity)
      entry.at("capacity").add(short_name(name), amount.text());
    if (group.is_partitionable) entry.add("partitionable", "true");
    if (group.is_consumable) entry.add("allowMultipleAllocations", "true");
  }
  return list;
}

}  // namespace muster
