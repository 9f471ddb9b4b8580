#pragma once

#include <cstddef>
#include <vector>

#include "base/distribution.hpp"

namespace muster {

// Summarises `observed`, which must not be empty, in at most `most` values. Each value is the mean
// of an equal share of the observations, so the overall mean is kept.
[[nodiscard]] Distribution distribution_like(std::vector<Millis> observed, std::size_t most);

}  // namespace muster
