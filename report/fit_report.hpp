#pragma once

#include <string>

#include "analysis/fit/spot_fit.hpp"

namespace muster {

// YAML: a pool's `spot` block, with the statistics in comments below it.
[[nodiscard]] std::string fit_text(const SpotFit& fit);
[[nodiscard]] std::string fit_json(const SpotFit& fit);

}  // namespace muster
