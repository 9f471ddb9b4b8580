#pragma once

#include <optional>

#include "document/value.hpp"
#include "document/yaml_node.hpp"

namespace muster::init {

// A copy of an object that sets up a scheduler, an autoscaler or admission, with no address or
// credential. Nothing for any other object.
[[nodiscard]] std::optional<YamlNode> excerpt_of_setting(const Value& object);

// Its name and its spec. Requires: a kind whose spec holds nothing private.
[[nodiscard]] YamlNode excerpt_of_spec(const Value& object);

}  // namespace muster::init
