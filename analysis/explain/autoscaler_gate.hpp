#pragma once

#include "analysis/explain/context.hpp"
#include "sim/autoscaling/node_counts.hpp"

namespace muster {

// What the autoscaler would add for the subject, or why it adds nothing that helps.
[[nodiscard]] Gate autoscaler_gate(const ExplainContext& context, const Verdict& verdict);

// The pool that comes nearest to adding a node for a pod.
struct Growth {
  // Empty if no new node would take the pod.
  std::string pool;
  // The limit or the market that stops it, as a clause. Empty if it can grow.
  std::string limit;
};
[[nodiscard]] Growth growth_for(ClassId cls, const CompiledScenario& compiled,
                                const NodeCounts& node_counts);

// For a subject that a new node would take, and that the autoscaler still does not get placed.
[[nodiscard]] std::string why_growth_falls_short(const ExplainContext& context);

}  // namespace muster
