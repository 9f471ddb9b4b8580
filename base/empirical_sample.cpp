#include "base/empirical_sample.hpp"

#include <algorithm>
#include <cmath>

namespace muster {

Distribution distribution_like(std::vector<Millis> observed, std::size_t most) {
  std::ranges::sort(observed);
  if (observed.front() == observed.back()) return FixedDuration{observed.front()};
  // Measure in units such that an observation is `shares` wide and a share is `count` wide, so that
  // no division leaves a remainder.
  const std::size_t count = observed.size();
  const std::size_t shares = std::min(most, count);
  Empirical sample;
  for (std::size_t share = 0; share < shares; ++share) {
    double sum = 0;
    for (std::size_t from = share * count; from < (share + 1) * count;) {
      const std::size_t to = std::min((from / shares + 1) * shares, (share + 1) * count);
      sum += static_cast<double>(observed[from / shares]) * static_cast<double>(to - from);
      from = to;
    }
    sample.values.push_back(std::llround(sum / static_cast<double>(count)));
  }
  return sample;
}

}  // namespace muster
