#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // RapidCheck's seed is random unless it is set. Set RC_PARAMS to explore others.
  setenv("RC_PARAMS", "seed=1 max_success=200", /*replace=*/0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
