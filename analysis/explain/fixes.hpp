#pragma once

#include <optional>
#include <string>

#include "analysis/explain/context.hpp"

namespace muster {

// Tries single changes to `scenario`, the least disruptive first, and asks `question` again under
// each. Describes the first with which the subject is placed.
[[nodiscard]] std::optional<std::string> smallest_fix(const Scenario& scenario,
                                                      const ExplainQuestion& question,
                                                      const ExplainContext& original);

}  // namespace muster
