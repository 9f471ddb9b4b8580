#pragma once

#include <algorithm>

#include "sim/compile/compiled_scenario.hpp"

namespace muster {

// The part of a run that represents steady load: from the warm-up to the horizon. Before it the
// cluster is still filling, and after it no jobs arrive.
struct CostWindow {
  Millis from = 0;
  // kNever means the end of the run.
  Millis to = kNever;

  // The window is the whole run if the scenario's jobs are a batch.
  static CostWindow of(const CompiledScenario& compiled, Millis horizon);

  // How much of the time from `begin` to `end` lies within the window.
  [[nodiscard]] Millis overlap(Millis begin, Millis end) const {
    return std::max<Millis>(0, std::min(end, to) - std::max(begin, from));
  }
};

// A cluster that defers more than this share of its work is not keeping up, even if it has idle
// nodes.
inline constexpr double kLargeBacklog = 0.2;

// The work that would be done between the warm-up and the horizon if no job waited, as a share of
// the work that arrives then. It is 1 for a load that has become steady. It depends on the inputs
// alone, and not on the pools' sizes or on a run's seed.
[[nodiscard]] double share_of_work_in_window(const CompiledScenario& compiled);

}  // namespace muster
