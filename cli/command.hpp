#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "models/scenario.hpp"

namespace muster {

enum class ExitStatus : std::uint8_t { kAnswered = 0, kObjectiveMissed = 1, kBadInput = 2 };

struct Console {
  std::ostream* out;
  std::ostream* err;
  // Whether `err` is a terminal, where progress can be redrawn.
  bool interactive = false;
};

// The flags that every command has.
struct CommonFlags {
  std::vector<std::string> inputs;
  std::vector<std::string> overrides;
  std::string format = "table";
  std::int64_t seed = 1;

  [[nodiscard]] bool json() const { return format == "json"; }
  // Reads the inputs, and applies --set.
  [[nodiscard]] Scenario read_scenario() const;
};

}  // namespace muster
