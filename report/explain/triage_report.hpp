#pragma once

#include <string>

#include "analysis/explain/triage.hpp"

namespace muster {

// `scenario` gives the notes that close the report.
[[nodiscard]] std::string triage_json(const Triage& triage, const Scenario& scenario);
[[nodiscard]] std::string triage_text(const Triage& triage, const Scenario& scenario);

}  // namespace muster
