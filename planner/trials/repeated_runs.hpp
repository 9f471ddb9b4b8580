#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "planner/summary.hpp"

namespace muster {

struct TrialOptions {
  // The runs take this seed and those that follow, so any one can be repeated alone.
  std::uint64_t seed = 1;
  int runs = 1;
  // 0 means every core.
  int threads = 0;
  // These watch the first run only.
  std::vector<Observer*> observers;
  // Called with the share of the work that is done. Calls come from any thread, but one at a time.
  std::function<void(double)> progress;
};

// Caps `wanted` at the cores that this process may use. 0 means all of them.
[[nodiscard]] int usable_threads(int wanted);

// The result does not depend on the number of threads.
[[nodiscard]] Summary run_trials(const CompiledScenario& compiled, const TrialOptions& options);

}  // namespace muster
