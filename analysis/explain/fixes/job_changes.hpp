#pragma once

#include <vector>

#include "analysis/explain/context.hpp"
#include "analysis/explain/fixes/proposed_fix.hpp"

// The changes that a job's owner can make.
namespace muster {

[[nodiscard]] std::vector<ProposedFix> tolerate_taints(const ExplainContext& subject);
// Corrects or drops a node selector, a node affinity, or the constraints on neighbours.
[[nodiscard]] std::vector<ProposedFix> change_selectors(const ExplainContext& subject);
[[nodiscard]] std::vector<ProposedFix> lower_minimum(const ExplainContext& subject);
// No request is lowered by more than half, because that would make it a different pod.
[[nodiscard]] std::vector<ProposedFix> lower_requests(const ExplainContext& subject);

}  // namespace muster
