#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "base/time.hpp"

namespace muster {

// A figure of a record, beside that of the model which was fitted to it.
struct FitStatistic {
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

// As it would be printed and read again, so that what is compared is what the user gets.
[[nodiscard]] inline Millis as_printed(double time) {
  const auto bounded =
      static_cast<Millis>(std::clamp<double>(time, kSecond, kLongestDuration / 2.0));
  return parse_duration(format_duration(bounded)).value_or(bounded);
}

}  // namespace muster
