#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/init/cluster_dump.hpp"
#include "models/scenario/scenario.hpp"

// What `init` carries over from a dump's objects of Dynamic Resource Allocation.
namespace muster::init {

// Without the drivers' own configuration, which may hold anything. Nothing for a slice of one node,
// whose devices go to its pool, and for a claim that was made for a pod.
[[nodiscard]] std::optional<YamlNode> excerpt_of_device_object(const Value& object);

// The devices of each node. They keep only the attributes that name their model or that a selector
// of the dump mentions, because others, such as a serial number, would make each node a pool.
[[nodiscard]] std::map<std::string, std::vector<DeviceGroup>> devices_by_node(
    const ClusterDump& dump);

// A run would refuse the services whose claims are not modelled, although they only take up room.
[[nodiscard]] YamlNode waivers_for_services(const Scenario& scenario);

}  // namespace muster::init
