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
  // Why it is not met whatever its figure says, if that is so.
  std::string_view unmeasured;
};

// How far the figure is on the good side of the objective's bound. Negative on the other.
[[nodiscard]] double room_under(const Objective& objective, double figure);

// Judges each objective by the mean. One whose metric lacks a value in any run is not met. The
// verdicts point into `summary`. Throws InputError for an objective that names no metric or
// workload, so call it on an empty summary before spending any runs.
[[nodiscard]] std::vector<Verdict> judge(const Summary& summary);

inline constexpr std::string_view kNeverStarted = "a job never started";

// Whether jobs are left waiting for good, which its metric does not count: they neither fail nor
// have a turnaround.
[[nodiscard]] bool overlooks_stuck_jobs(const Verdict& verdict, const Summary& summary);

}  // namespace muster
