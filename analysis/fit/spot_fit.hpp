#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/fit/statistic.hpp"
#include "models/cloud/market.hpp"
#include "models/cloud/observed_life.hpp"

namespace muster {

// A loss model, and how it compares with what it was fitted to.
struct FittedSpotModel {
  using Statistic = FitStatistic;

  // What was read, as "3 traces of up to 16 nodes".
  std::string subject;
  Market market;
  std::vector<Statistic> statistics;
  Notes notes;
};

enum class LifetimeModel : std::uint8_t { kWeibull, kExponential, kEmpirical };

// Both functions throw InputError if there is no loss to fit to.

// The traces are of one market's zones, and are pooled. `fleet` is the number of nodes behind a
// list of interruptions, or 0. The fitted statistics are measured on a simulated pool.
[[nodiscard]] FittedSpotModel fit_market(std::span<const SpotTrace> traces, int fleet,
                                         std::uint64_t seed);

[[nodiscard]] FittedSpotModel fit_lifetimes(std::vector<ObservedLife> lives, LifetimeModel model,
                                            const Origin& origin);

}  // namespace muster
