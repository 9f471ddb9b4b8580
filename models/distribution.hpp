#pragma once

#include <variant>

#include "models/random.hpp"
#include "models/time.hpp"

namespace muster {

struct Fixed {
  Millis value = 0;
};

struct Exponential {
  Millis mean = 0;
};

struct Lognormal {
  Millis median = 0;
  Millis p95 = 0;
};

struct Uniform {
  Millis min = 0;
  Millis max = 0;
};

// How long something takes.
using Distribution = std::variant<Fixed, Exponential, Lognormal, Uniform>;

// At most kLongestDuration.
[[nodiscard]] Millis draw(const Distribution& distribution, RandomStream& stream);

// Its mean or median, whichever it is stated by.
[[nodiscard]] Millis typical(const Distribution& distribution);

// A draw with mean 1, not rounded to the clock.
[[nodiscard]] double draw_unit_exponential(RandomStream& stream);

}  // namespace muster
