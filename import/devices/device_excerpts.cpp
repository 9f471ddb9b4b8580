#include "import/devices/device_excerpts.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <set>

#include "import/devices/device_objects.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/dumps/objects.hpp"
#include "import/init/settings.hpp"
#include "import/objects/object.hpp"

namespace muster::init {
namespace {

YamlNode copy_of_requests(const Value& spec) {
  return YamlNode::map("devices", copy_of(spec["devices"].only({"requests", "constraints"})));
}

void add_words_of_selectors(const Value& value, std::set<std::string>& found) {
  if (value.key == "expression") {
    std::vector<std::string> parts;
    boost::split(parts, value.text, !boost::is_alnum() && !boost::is_any_of("_"));
    found.insert(parts.begin(), parts.end());
  }
  for (const Value& item : value.items) add_words_of_selectors(item, found);
}

}  // namespace

std::optional<YamlNode> excerpt_of_device_object(const Value& object) {
  const std::string& kind = object["kind"].text;
  const Value& spec = object["spec"];
  YamlNode copy = copy_fields(object, {});
  if (kind == "DeviceClass") {
    copy.add("spec", copy_of(spec.only({"selectors", "extendedResourceName"})));
  } else if (kind == "ResourceClaimTemplate") {
    copy.at("spec").add("spec", copy_of_requests(spec["spec"]));
  } else if (kind == "ResourceClaim" && owner_of(object)["kind"].text != "Pod") {
    copy.add("spec", copy_of_requests(spec));
  } else if (kind == "ResourceSlice" && spec["nodeName"].text.empty()) {
    copy.add("spec", copy_of(spec.only({"driver", "pool", "allNodes", "nodeSelector", "devices"})));
  } else {
    return std::nullopt;
  }
  return copy;
}

std::map<std::string, std::vector<DeviceGroup>> devices_by_node(const ClusterDump& dump) {
  std::set<std::string> kept = {"memory", "model", "productName", "type"};
  std::vector<ResourceSlice> slices;
  for (const Value& object : dump.objects) {
    if (object["kind"].text == "ResourceSlice") {
      slices.push_back(slice_in(object));
    } else if (object["apiVersion"].text.starts_with(kDeviceApi)) {
      add_words_of_selectors(object["spec"], kept);
    }
  }
  drop_old_generations(slices);
  const auto is_unused = [&](const auto& entry) {
    return !kept.contains(entry.first.substr(entry.first.find('/') + 1));
  };
  std::map<std::string, std::map<DeviceGroup, int>> counts;
  for (ResourceSlice& slice : slices) {
    for (auto& [name, device] : slice.devices) {
      std::erase_if(device.attributes, is_unused);
      std::erase_if(device.capacity, is_unused);
      // A taint shows a passing fault, and not what the node has.
      device.is_tainted = false;
      ++counts[slice.node][device];
    }
  }
  std::map<std::string, std::vector<DeviceGroup>> groups;
  for (const auto& [node, devices] : counts) {
    for (const auto& [device, count] : devices) groups[node].emplace_back(device).count = count;
  }
  return groups;
}

YamlNode waivers_for_services(const Scenario& scenario) {
  YamlNode waivers = YamlNode::list();
  for (const Workload& service : scenario.background) {
    for (const Role& role : service.templates.front().roles) {
      const DeviceDemand& demand = role.pod.devices.demand;
      if (!demand.spoils_run) continue;
      YamlNode& waiver = waivers.add("", YamlNode::map("rule", YamlNode::word("not-checked")));
      waiver.add("workload", YamlNode::text(service.name));
      waiver.guess = "It may hold more devices than it does here, as muster does not model " +
                     demand.doubts.front() + ".";
      break;
    }
  }
  return waivers;
}

}  // namespace muster::init
