#pragma once

#include <string>

#include "base/diagnostics.hpp"

namespace muster {

// Findings of `check` that the user accepts. Names are glob patterns.
struct Waiver {
  Origin origin;
  std::string rule;
  std::string workload = "*";
  std::string role = "*";
  std::string reason;
};

}  // namespace muster
