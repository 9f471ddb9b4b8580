#pragma once

#include <variant>
#include <vector>

#include "base/random.hpp"
#include "base/time.hpp"

namespace muster {

struct FixedDuration {
  Millis value = 0;
};

struct Exponential {
  Millis mean = 0;
};

struct Lognormal {
  Millis median = 0;
  Millis p95 = 0;
  // Shorter draws are raised to this.
  Millis min = 0;
};

struct Uniform {
  Millis min = 0;
  Millis max = 0;
};

// With a shape below 1, the longer something has lasted, the less likely it is to end soon.
struct Weibull {
  Millis scale = 0;
  double shape = 1;
};

// Each value is equally likely. The values are sorted, and there is at least one.
struct Empirical {
  std::vector<Millis> values;
};

// How long something takes.
using Distribution =
    std::variant<FixedDuration, Exponential, Lognormal, Uniform, Weibull, Empirical>;

// The 95th percentile of the standard normal distribution.
inline constexpr double kNormalP95 = 1.6448536269514722;

// A draw is at most kLongestDuration.
[[nodiscard]] Millis draw(const Distribution& distribution, RandomStream& stream);

// The mean, median or scale, whichever defines the distribution.
[[nodiscard]] Millis typical(const Distribution& distribution);

// A uniform draw from [0, 1).
[[nodiscard]] double draw_fraction(RandomStream stream);

// A draw with mean 1, not rounded to the clock.
[[nodiscard]] double draw_unit_exponential(RandomStream& stream);

}  // namespace muster
