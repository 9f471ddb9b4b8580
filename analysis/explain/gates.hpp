#pragma once

#include "analysis/explain/context.hpp"

// The gates that come before node fit. Each is evaluated whether or not an earlier one blocks.
namespace muster {

[[nodiscard]] Gate creation_gate(const ExplainContext& context);
[[nodiscard]] Gate quota_gate(const ExplainContext& context);
[[nodiscard]] Gate queue_gate(const ExplainContext& context);
[[nodiscard]] Gate gang_gate(const ExplainContext& context);

// The limit of the workload, or else of its workflow, at which the job is held.
[[nodiscard]] int max_concurrent_of(const Job& job);

// How many of the subject's unplaced pods could be placed now, one after another.
[[nodiscard]] int placeable_pods(const ExplainContext& context);

}  // namespace muster
