#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/compile/compiled_scenario.hpp"

namespace muster::planning {

// A linear constraint on pool sizes: together the pools must supply `needed` of a resource or of
// room for pods.
struct CapacityConstraint {
  // What a node of each pool supplies.
  std::vector<double> per_node;
  double needed = 0;
  // The constraint in words, such as "the jobs need 30 cpu on average".
  std::string what;

  [[nodiscard]] double supplied_by(std::span<const int> nodes) const;
};

// Lower bounds on a scenario's pool sizes, found without simulating. They do not depend on the
// sizes that the scenario gives.
struct CapacityBounds {
  // One list for each of several seeds. Pools that break any entry miss an objective on that seed:
  // a gang could never start, or the resource-hours that are due could not be served in time.
  std::vector<std::vector<CapacityConstraint>> least;
  // The mean demand. It is only an estimate and not a bound, since jobs may run on after the
  // horizon.
  std::vector<CapacityConstraint> load;

  // Samples the jobs of `seed` and of a few seeds that follow.
  static CapacityBounds of(const CompiledScenario& compiled, std::uint64_t seed);

  // A broken constraint, if pools of these sizes are too small on every sampled seed. Otherwise
  // null.
  [[nodiscard]] const CapacityConstraint* unmet_by(std::span<const int> nodes) const;
};

}  // namespace muster::planning
