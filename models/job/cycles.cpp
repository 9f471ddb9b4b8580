#include "models/job/cycles.hpp"

#include <numeric>

namespace muster {

Poisson RateCycles::applied_to(Poisson steady, Millis week_time) const {
  if (daily.empty() && weekly.empty()) return steady;
  constexpr std::size_t kHoursInWeek = kHoursInDay * kDaysInWeek;
  std::vector<double>& cycle = steady.cycle;
  for (std::size_t step = 0; step < kHoursInWeek; ++step) {
    const std::size_t hour = (step + week_time / kHour) % kHoursInWeek;
    cycle.push_back((daily.empty() ? 1 : daily[hour % kHoursInDay]) *
                    (weekly.empty() ? 1 : weekly[hour / kHoursInDay]));
  }
  const double mean = std::accumulate(cycle.begin(), cycle.end(), 0.0) / kHoursInWeek;
  for (double& pace : cycle) pace /= mean;
  steady.phase = week_time % kHour;
  return steady;
}

std::vector<int> repeated_by_weight(const std::map<int, int>& weights) {
  std::vector<int> values;
  for (const auto& [value, weight] : weights) values.insert(values.end(), weight, value);
  return values;
}

}  // namespace muster
