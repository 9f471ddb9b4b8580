#pragma once

#include "document/value.hpp"
#include "document/yaml_node.hpp"

namespace muster {

// As it would be read from a file, with every part written at `origin`.
[[nodiscard]] inline Value value_of(const YamlNode& node, const Origin& origin) {
  using enum Value::Kind;
  Value value{.kind = node.is_scalar() ? kScalar : kMap,
              .origin = origin,
              .key = node.key,
              .text = node.scalar};
  if (node.kind == YamlNode::Kind::kList) value.kind = kList;
  for (const YamlNode& item : node.items) value.items.push_back(value_of(item, origin));
  if (value.is_list()) value.rename(node.key);
  return value;
}

}  // namespace muster
