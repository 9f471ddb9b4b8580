#pragma once

#include <gtest/gtest.h>

#include <utility>

#include "tests/support/random_scenario.hpp"
#include "tests/support/seeds.hpp"

namespace muster::test {

// Each test takes every second seed.
class MixedRandomScenarios : public testing::TestWithParam<int> {
 public:
  static constexpr int kShards = 2;

 protected:
  template <typename Check>
  void for_each_seed(std::int64_t usual_seeds, Check check) {
    const auto [first, end] = Seeds(usual_seeds);
    for (std::int64_t seed = first + GetParam(); seed < end; seed += kShards) {
      const MixedScenario scenario = random_mixed_scenario(seed);
      SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + scenario.body());
      EXPECT_NO_THROW(check(scenario, static_cast<std::uint64_t>(seed)));
    }
  }
};

}  // namespace muster::test
