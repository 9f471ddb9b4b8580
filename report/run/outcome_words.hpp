#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "planner/summary.hpp"

namespace muster {

// Phrases that all commands share, about the time that costs cover and the jobs that did not
// succeed.

// The parts of window.cost.total, and what each paid for.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kCostParts = {
    {{"useful", "useful work"},
     {"lost", "lost work"},
     {"held", "waiting pods and checkpoints"},
     {"booting", "booting nodes"},
     {"idle", "idle capacity"},
     {"deferred", "work put off past the horizon"}}};

// A smaller sum of money reads as 0.00.
inline constexpr double kLeastSumShown = 0.005;

// Whether the window leaves out nothing of the runs.
[[nodiscard]] bool window_is_whole_run(const Summary& summary);
// "over 4h45m" for a whole run, and otherwise "over the first 4h" or "from 1d to 30d".
[[nodiscard]] std::string window_words(const Summary& summary);

// One reason for which one workload ran below full size.
struct Shortfall {
  const Workload* workload = nullptr;
  WaitingCause cause;
};

// The longest come first. The wait for a scheduler's next cycle holds no job back, and is left out.
[[nodiscard]] std::vector<Shortfall> shortfalls_of(const Summary& summary);

[[nodiscard]] bool loses_jobs(const Summary& summary);
// "3 preempted with no retry left, 1 timed out". Empty if every job succeeded.
[[nodiscard]] std::string why_jobs_are_lost(const Summary& summary);
// "4 of 24 jobs do not succeed (3 preempted with no retry left, 1 timed out)".
[[nodiscard]] std::string lost_jobs_words(const Summary& summary);

}  // namespace muster
