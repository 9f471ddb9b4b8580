#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// The units that a table's headers state. Each is given as a column's `unit` would be written.
namespace muster {

enum class ColumnMeasure : std::uint8_t { kCount, kTime, kCores, kBytes };

// `word` is in lower case: "minutes" gives "m", and "gib" gives "Gi".
[[nodiscard]] std::optional<std::string_view> unit_called(std::string_view word,
                                                          ColumnMeasure measure);

// By its last word, as in "Run time (min)", "cpu_milli" or "elapsedMs".
[[nodiscard]] std::optional<std::string_view> unit_in_header(std::string_view header,
                                                             ColumnMeasure measure);

}  // namespace muster
