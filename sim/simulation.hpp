#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "scheduler/registry.hpp"
#include "sim/blueprint.hpp"
#include "sim/outcome.hpp"

namespace muster {

struct RunOptions {
  std::uint64_t seed = 1;
  std::vector<Observer*> observers;
  // Called now and then with a rough share of the run that is done.
  std::function<void(double)> progress;
  SchedulerFactory make_scheduler = muster::make_scheduler;
};

// One run: a pure function of the blueprint and the seed. Throws InputError if it passes a limit.
[[nodiscard]] Outcome simulate(const Blueprint& blueprint, const RunOptions& options);

}  // namespace muster
