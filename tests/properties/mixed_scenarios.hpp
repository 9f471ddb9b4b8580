#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <utility>

#include "models/text.hpp"
#include "tests/support/random_scenario.hpp"

namespace muster::test {

// Each test takes every second seed. MUSTER_SEEDS widens the search, and MUSTER_FIRST_SEED moves
// it.
class MixedRandomScenarios : public testing::TestWithParam<int> {
 public:
  static constexpr int kShards = 2;

 protected:
  template <typename Check>
  void for_each_seed(std::int64_t usual_seeds, Check check) {
    const std::int64_t first = setting("MUSTER_FIRST_SEED", 0);
    const std::int64_t end = first + setting("MUSTER_SEEDS", usual_seeds);
    for (std::int64_t seed = first + GetParam(); seed < end; seed += kShards) {
      const MixedScenario scenario = random_mixed_scenario(seed);
      SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + scenario.body());
      EXPECT_NO_THROW(check(scenario, static_cast<std::uint64_t>(seed)));
    }
  }

 private:
  static std::int64_t setting(const char* name, std::int64_t usual) {
    const char* text = std::getenv(name);
    return parse_integer(text != nullptr ? text : "").value_or(usual);
  }
};

}  // namespace muster::test
