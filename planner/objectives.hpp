#pragma once

#include <optional>
#include <vector>

#include "planner/summary.hpp"

namespace muster {

// An objective, judged on one metric of one workload or of all.
struct Verdict {
  const Objective* objective = nullptr;
  std::optional<std::size_t> workload;
  const Estimate* estimate = nullptr;
  bool met = false;
  // It concerns waits and some job never started, so its figure is only a lower bound.
  bool unbounded_wait = false;
};

// Judges each objective by the mean. One whose metric has no value is not met. The verdicts point
// into `summary`. Throws InputError for an objective that names no metric or workload, so call it
// on an empty summary before spending any runs.
[[nodiscard]] std::vector<Verdict> judge(const Summary& summary);

}  // namespace muster
