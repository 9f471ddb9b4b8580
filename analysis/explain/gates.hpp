#pragma once

#include "analysis/explain/context.hpp"

// The gates before the nodes. Each is judged by itself, whether or not an earlier one blocks.
namespace muster {

[[nodiscard]] Gate creation_gate(const ExplainContext& context);
[[nodiscard]] Gate quota_gate(const ExplainContext& context);
[[nodiscard]] Gate queue_gate(const ExplainContext& context);
[[nodiscard]] Gate gang_gate(const ExplainContext& context);

// How many of the pods that it wants could be placed now, one after another.
[[nodiscard]] int placeable_pods(const ExplainContext& context);

}  // namespace muster
