#pragma once

#include <optional>

#include "document/value.hpp"
#include "document/yaml_node.hpp"
#include "models/kube/network_topology.hpp"

namespace muster {

// Nothing if the value is absent.
[[nodiscard]] std::optional<NetworkTopology> as_network_topology(const Value& value);
// From the networkTopology and subGroupPolicy of a PodGroup's spec.
[[nodiscard]] GroupLayout group_layout_in(const Value& spec);

[[nodiscard]] YamlNode yaml_of(const NetworkTopology& topology);

}  // namespace muster
