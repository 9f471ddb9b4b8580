#pragma once

#include <map>
#include <vector>

#include "models/job/arrivals.hpp"

namespace muster {

inline constexpr std::size_t kHoursInDay = 24;
inline constexpr std::size_t kDaysInWeek = 7;

// How long after a Monday's midnight a time since 1970 is.
[[nodiscard]] constexpr Millis time_in_week(Millis date) { return (date + 3 * kDay) % (7 * kDay); }

// How a rate of arrivals rises and falls. Each is empty, or holds weights of which some are above
// 0.
struct RateCycles {
  // From midnight, and from Monday.
  std::vector<double> daily;
  std::vector<double> weekly;

  // `week_time` is that of time 0.
  [[nodiscard]] Poisson applied_to(Poisson steady, Millis week_time) const;
};

// The most that the weights of the sizes of bursts may sum to.
inline constexpr std::size_t kMostBurstWeight = 100'000;

// Each key as many times as its value says.
[[nodiscard]] std::vector<int> repeated_by_weight(const std::map<int, int>& weights);

}  // namespace muster
