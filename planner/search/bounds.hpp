#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/compile/compiled_scenario.hpp"

namespace muster::planning {

// The pools together must supply so much of something.
struct Minimum {
  // What a node of each pool supplies.
  std::vector<double> per_node;
  double needed = 0;
  // "the jobs need 30 cpu on average".
  std::string what;

  [[nodiscard]] double supplied_by(std::span<const int> nodes) const;
};

// What can be said of a scenario's pool sizes without simulating. Sizes in `blueprint` play no
// part.
struct Bounds {
  // For each of several seeds. Below any of a seed's, its run misses an objective: a gang could
  // never start, or the resource-hours that are due could not be served in time.
  std::vector<std::vector<Minimum>> least;
  // The mean demand. It is a guide and no bound, since jobs may run on after the horizon.
  std::vector<Minimum> load;

  // Takes the jobs of `seed` and a few that follow as typical.
  static Bounds of(const CompiledScenario& compiled, std::uint64_t seed);

  // Null unless pools of these sizes are too small on every one of the seeds.
  [[nodiscard]] const Minimum* unmet_by(std::span<const int> nodes) const;
};

}  // namespace muster::planning
