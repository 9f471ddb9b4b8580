#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/cloud/market.hpp"
#include "models/cloud/observed_life.hpp"

namespace muster {

// A loss model, and how it compares with what it was fitted to.
struct SpotFit {
  struct Statistic {
    enum class Unit : std::uint8_t { kShare, kSeconds, kNumber };

    // For JSON, and for people.
    std::string name;
    std::string label;
    Unit unit = Unit::kNumber;
    std::optional<double> recorded;
    std::optional<double> fitted;
    // What a fit to the first half of a trace gives, and what the second half did.
    std::optional<double> predicted;
    std::optional<double> second_half;
  };

  // What was read, as "3 traces of up to 16 nodes".
  std::string subject;
  Market market;
  std::vector<Statistic> statistics;
  Notes notes;
};

enum class LifetimeModel : std::uint8_t { kWeibull, kExponential, kEmpirical };

// Each throws InputError if there is no loss to fit to.

// The traces are of one market's zones, and are pooled. `fleet` is the number of nodes behind a
// list of interruptions, or 0. The fitted statistics are measured on a simulated pool.
[[nodiscard]] SpotFit fit_market(std::span<const SpotTrace> traces, int fleet, std::uint64_t seed);

[[nodiscard]] SpotFit fit_lifetimes(std::vector<ObservedLife> lives, LifetimeModel model,
                                    const Origin& origin);

// As it would be printed and read again, so that what is compared is what the user gets.
[[nodiscard]] inline Millis as_printed(double time) {
  const auto bounded =
      static_cast<Millis>(std::clamp<double>(time, kSecond, kLongestDuration / 2.0));
  return parse_duration(format_duration(bounded)).value_or(bounded);
}

}  // namespace muster
