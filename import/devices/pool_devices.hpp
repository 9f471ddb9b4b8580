#pragma once

#include <vector>

#include "document/value.hpp"
#include "document/yaml_node.hpp"
#include "models/kube/devices.hpp"

// The key `devices` of a scenario's pool.
namespace muster {

[[nodiscard]] std::vector<DeviceGroup> as_pool_devices(const Value& list);
[[nodiscard]] YamlNode yaml_of_devices(const std::vector<DeviceGroup>& groups);

}  // namespace muster
