#pragma once

#include <cstdint>
#include <cstdlib>

#include "base/text.hpp"

namespace muster::test {

// The seeds that a property test tries. MUSTER_SEEDS says how many, and MUSTER_FIRST_SEED from
// where.
struct Seeds {
  std::int64_t first;
  std::int64_t end;

  explicit Seeds(std::int64_t usual_count)
      : first(setting("MUSTER_FIRST_SEED", 0)), end(first + setting("MUSTER_SEEDS", usual_count)) {}

 private:
  static std::int64_t setting(const char* name, std::int64_t usual) {
    const char* text = std::getenv(name);
    return parse_integer(text != nullptr ? text : "").value_or(usual);
  }
};

}  // namespace muster::test
