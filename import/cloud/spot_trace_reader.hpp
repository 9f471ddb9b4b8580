#pragma once

#include <string>
#include <vector>

#include "document/value.hpp"
#include "models/cloud/market.hpp"
#include "models/cloud/observed_life.hpp"

// Recordings of spot capacity. Everything here throws InputError.
namespace muster {

inline constexpr std::string_view kLifetimesFormat = "lifetimes";

// `format` is skypilot, bamboo or csv.
[[nodiscard]] SpotTrace read_spot_trace(std::string_view text, const Origin& file,
                                        const Value& format);

[[nodiscard]] std::vector<ObservedLife> read_lifetimes(std::string_view text, const Origin& file);

// One of those formats or kLifetimesFormat, by the look of the text.
[[nodiscard]] std::string spot_format_of(std::string_view text, const Origin& file);

}  // namespace muster
