#pragma once

#include <optional>
#include <string>

#include "import/workloads/strategic_merge.hpp"

// Argo layers its settings with Kubernetes' strategic merge patch.
namespace muster::argo {

using patching::empty_map;
using patching::list_of;
using patching::merged;
using patching::MergeSchema;
using patching::put;

// The map in `text`, which is YAML or JSON whose tags are substituted. Nothing if what is unknown
// hides its keys. Throws InputError if it is no map.
[[nodiscard]] std::optional<Value> parse_embedded_map(const Value& text);

}  // namespace muster::argo
