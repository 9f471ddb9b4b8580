#pragma once

#include "analysis/explain/context.hpp"

namespace muster {

// The sums by which Kueue, YuniKorn or Coscheduling holds the subject back before any node is
// tried. Empty if they do not, or if its scheduler is another.
[[nodiscard]] std::vector<std::string> queue_objections(const ExplainContext& context);

}  // namespace muster
