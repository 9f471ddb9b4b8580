#pragma once

#include <vector>

#include "analysis/explain/context.hpp"
#include "analysis/explain/fixes/proposed_fix.hpp"

namespace muster {

// Single changes that might place the subject: those that answer `cause` first, and otherwise the
// least disruptive first.
[[nodiscard]] std::vector<ProposedFix> proposals_for(const ExplainContext& subject, Cause cause);

// The change that would lift the job's hold, if muster can re-run one.
[[nodiscard]] std::vector<ProposedFix> proposals_for_hold(const DumpedJob& job, Cause cause);

}  // namespace muster
