#pragma once

#include "analysis/explain/context.hpp"

namespace muster {

// What the autoscaler would add for the subject, or why it adds nothing that helps.
[[nodiscard]] Gate autoscaler_gate(const ExplainContext& context, const Verdict& verdict);

}  // namespace muster
