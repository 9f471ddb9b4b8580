#pragma once

#include <string>
#include <vector>

#include "models/scenario/scenario.hpp"

namespace muster {

// The closing lines of an answer: the defaults that it assumed, and the objects that it skipped.
[[nodiscard]] std::string notes_text(const Scenario& scenario);
[[nodiscard]] std::string notes_text(const Scenario& scenario,
                                     const std::vector<std::string>& assumptions);

// For standard error.
[[nodiscard]] std::string warnings_text(const std::vector<std::string>& warnings);

}  // namespace muster
