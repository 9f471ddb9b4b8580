#pragma once

#include "document/yaml_node.hpp"
#include "report/text/json.hpp"

namespace muster {

// The node's comments are dropped.
[[nodiscard]] Json to_json_value(const YamlNode& node);

}  // namespace muster
