#pragma once

#include <optional>
#include <string>

#include "document/value.hpp"

// Argo layers its settings with Kubernetes' strategic merge patch.
namespace muster::argo {

// Which lists are merged entry by entry depends on the type. Any other list is replaced.
enum class MergeSchema : std::uint8_t { kWorkflowSpec, kPodSpec };

[[nodiscard]] Value merged(Value base, const Value& patch, MergeSchema schema);

// Sets the entry `key` of a map. A null `value` changes nothing.
void put(Value& map, const std::string& key, Value value);
[[nodiscard]] Value empty_map(const Origin& origin, std::string key = "");
[[nodiscard]] Value list_of(const Origin& origin, std::vector<Value> items);

// The map in `text`, which is YAML or JSON whose tags are substituted. Nothing if what is unknown
// hides its keys. Throws InputError if it is no map.
[[nodiscard]] std::optional<Value> parse_embedded_map(const Value& text);

}  // namespace muster::argo
