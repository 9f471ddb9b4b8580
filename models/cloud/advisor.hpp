#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "base/distribution.hpp"

namespace muster {

inline constexpr std::string_view kAdvisorBands = "<5%, 5-10%, 10-15%, 15-20% or >20%";
inline constexpr std::string_view kAdvisorWarning =
    "a Spot Advisor band is a weak guide: it is a month's mean over a region, and recordings of "
    "scarce types in its top band lose nodes a thousand times as often";

// The lifetime distribution that matches a band of AWS's Spot Advisor: within a month it loses the
// share of nodes at the band's midpoint, or at the lower end of the top band. Nothing if `text` is
// not a band.
[[nodiscard]] inline std::optional<Exponential> lifetime_in_band(std::string text) {
  constexpr auto kShares = std::to_array<std::pair<std::string_view, double>>(
      {{"<5", 0.025}, {"5-10", 0.075}, {"10-15", 0.125}, {"15-20", 0.175}, {">20", 0.2}});
  std::erase_if(text, [](char c) { return c == ' ' || c == '%'; });
  for (const auto& [band, share] : kShares) {
    if (band == text) return Exponential{std::llround(-30 * kDay / std::log1p(-share))};
  }
  return std::nullopt;
}

}  // namespace muster
