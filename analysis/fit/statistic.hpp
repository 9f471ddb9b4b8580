#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "base/time.hpp"

namespace muster {

// One statistic of the recorded data, beside the same statistic of the fitted model.
struct FitStatistic {
  enum class Format : std::uint8_t { kShare, kSmallShare, kSeconds, kNumber };

  // `name` is the JSON key, and `label` is shown to people.
  std::string name;
  std::string label;
  Format format = Format::kNumber;
  std::optional<double> recorded;
  std::optional<double> fitted;
  // A hold-out check: what a fit to the first half of a trace predicts, and what the second half
  // showed.
  std::optional<double> predicted;
  std::optional<double> second_half;
};

// Rounds a time as printing and parsing would, so that the model that is checked is the one that
// the user gets.
[[nodiscard]] inline Millis as_printed(double time) {
  const auto bounded =
      static_cast<Millis>(std::clamp<double>(time, kSecond, kLongestDuration / 2.0));
  return parse_duration(format_duration(bounded)).value_or(bounded);
}

}  // namespace muster
