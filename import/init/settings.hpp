#pragma once

#include <optional>

#include "document/value.hpp"
#include "document/yaml_node.hpp"
#include "import/objects/kinds.hpp"

namespace muster::init {

// A copy of an object that sets up a scheduler, an autoscaler or admission, with no address or
// credential. Nothing for any other object.
[[nodiscard]] std::optional<YamlNode> excerpt_of_setting(const Value& object);

// A copy of the object's name and of those top-level fields, less the arguments of plugins that can
// hold addresses. Requires: the fields hold nothing else that is private.
[[nodiscard]] YamlNode copy_fields(const Value& object, const std::vector<std::string>& fields);

}  // namespace muster::init
