#pragma once

#include <string>

#include "analysis/explain/explanation.hpp"

namespace muster {

// `scenario` supplies the notes and the skipped objects.
[[nodiscard]] std::string explanation_json(const Explanation& explanation,
                                           const Scenario& scenario);
[[nodiscard]] std::string explanation_text(const Explanation& explanation,
                                           const Scenario& scenario);

}  // namespace muster
