#pragma once

#include "document/yaml_node.hpp"
#include "report/text/json.hpp"

namespace muster {

// Without its comments.
[[nodiscard]] Json to_json_value(const YamlNode& draft);

}  // namespace muster
