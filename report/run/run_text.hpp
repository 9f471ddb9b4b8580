#pragma once

#include <string>

#include "planner/summary.hpp"

namespace muster {

// The result of `run` for a terminal. Sections with nothing to say are left out.
[[nodiscard]] std::string run_text(const Summary& summary);

}  // namespace muster
