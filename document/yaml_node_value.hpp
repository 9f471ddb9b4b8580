#pragma once

#include "document/value.hpp"
#include "document/yaml_node.hpp"

namespace muster {

// As it would be read from a file, with every part written at `origin`.
[[nodiscard]] inline Value value_of(const YamlNode& draft, const Origin& origin) {
  using enum Value::Kind;
  Value value{.kind = draft.is_scalar() ? kScalar : kMap,
              .origin = origin,
              .key = draft.key,
              .text = draft.scalar};
  if (draft.kind == YamlNode::Kind::kList) value.kind = kList;
  for (const YamlNode& item : draft.items) value.items.push_back(value_of(item, origin));
  if (value.is_list()) value.rename(draft.key);
  return value;
}

}  // namespace muster
