#pragma once

#include <cstdint>
#include <string>

namespace muster {

// A Scenario with gangs, and a plan of two to four variables. The seed decides its kind, and its
// loads, sizes, prices and bounds.
[[nodiscard]] std::string planning_problem(std::uint64_t seed);

}  // namespace muster
