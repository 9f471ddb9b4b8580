#pragma once

#include <cstddef>
#include <vector>

#include "base/distribution.hpp"

namespace muster {

// A distribution of at most `most` values that stands for the observed ones, of which there is at
// least one. Each value is the mean of an equal share of them, so that their total is kept.
[[nodiscard]] Distribution distribution_like(std::vector<Millis> observed, std::size_t most);

}  // namespace muster
