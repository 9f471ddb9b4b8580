#pragma once

#include <string>

#include "analysis/place/placement.hpp"

namespace muster {

[[nodiscard]] std::string placement_json(const Placement& placement, const Scenario& scenario);
[[nodiscard]] std::string placement_text(const Placement& placement, const Scenario& scenario);

}  // namespace muster
