#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/diagnostics.hpp"
#include "models/quantity.hpp"
#include "models/time.hpp"

namespace muster {

// One cell of a trace, as a program or a spreadsheet wrote it. The readers throw InputError for
// what they cannot read, and for what could be read in two ways.
struct Cell {
  std::string_view column;
  std::string_view text;
  const Origin* origin;
  char delimiter = ',';

  // Empty, or a word for nothing such as NA.
  [[nodiscard]] bool blank() const;
  [[nodiscard]] bool is_date() const { return parse_timestamp(text).has_value(); }

  // A number of `unit`, a duration such as 20m, or h:mm:ss. It may be negative.
  [[nodiscard]] Millis time_span(Millis unit) const;
  // A date, or a number or duration from the trace's own zero.
  [[nodiscard]] Millis instant(Millis unit) const;
  // From 0 to `most`. A currency's sign before it, or a percent sign after it, is passed over.
  [[nodiscard]] double number(double most) const;
  [[nodiscard]] int whole_number(int most) const;
  // A bare number is given the suffix `unit`.
  [[nodiscard]] Quantity quantity(std::string_view unit) const;

  [[noreturn]] void refuse(std::string_view fault, std::string_view remedy) const;

 private:
  // Falls back on `time`, in milliseconds.
  [[nodiscard]] std::optional<Millis> number_or_duration(Millis unit,
                                                         std::optional<double> time) const;
  // With a decimal point and no grouping.
  [[nodiscard]] std::string plain_number() const;
};

// Whether a bare number, read as so many seconds, could be a spreadsheet's date. Those count days
// from 1900, which puts recent ones in a range of their own.
[[nodiscard]] constexpr bool may_be_serial_date(Millis time) {
  return time > 36'000 * kSecond && time < 55'000 * kSecond;
}

}  // namespace muster
