#include "models/job/replica_curve.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>

namespace muster {

int ReplicaCurve::at(Millis time) const {
  const auto next = steps.upper_bound((time + phase) % kDay);
  return std::prev(next == steps.begin() ? steps.end() : next)->second;
}

Millis ReplicaCurve::next_step(Millis time) const {
  if (steps.size() == 1) return kNever;
  const Millis time_of_day = (time + phase) % kDay;
  const auto next = steps.upper_bound(time_of_day);
  return time - time_of_day + (next == steps.end() ? kDay + steps.begin()->first : next->first);
}

int ReplicaCurve::peak() const { return std::ranges::max(steps | std::views::values); }

}  // namespace muster
