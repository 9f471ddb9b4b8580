#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "document/value.hpp"

// Kubernetes' strategic merge patch, and other edits of an object.
namespace muster::patching {

// Which lists are merged entry by entry depends on the type. Any other list is replaced.
enum class MergeSchema : std::uint8_t { kWorkflowSpec, kPodSpec };

[[nodiscard]] Value merged(Value base, const Value& patch, MergeSchema schema);

// Sets the entry `key` of a map. A null `value` changes nothing.
void put(Value& map, const std::string& key, Value value);
[[nodiscard]] Value empty_map(const Origin& origin, std::string key = "");
[[nodiscard]] Value list_of(const Origin& origin, std::vector<Value> items);

}  // namespace muster::patching
