#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "base/quantity.hpp"
#include "base/time.hpp"
#include "document/csv/dates.hpp"

namespace muster {

// How a table writes numbers and dates, as far as its cells show.
struct TableLocale {
  // '.' or ',', or 0 if they show neither or both.
  char decimal_mark = 0;
  DateOrder date_order = DateOrder::kUnknown;

  // Infers the locale from cells, which may be of any kind.
  class Detector {
   public:
    void observe(std::string_view cell);
    [[nodiscard]] TableLocale locale() const;

   private:
    std::set<char> marks_;
    std::set<DateOrder> orders_;
  };
};

// One cell of a trace, as a program or a spreadsheet wrote it. The readers throw InputError for
// what they cannot read, and for what could be read in two ways.
struct CsvCell {
  std::string_view column;
  std::string_view text;
  const Origin* origin;
  char delimiter = ',';
  // Calling this reads the whole table, so it is called only for a cell that is ambiguous by
  // itself.
  const std::function<TableLocale()>* locale = nullptr;
  // The order that the user has set, if any.
  DateOrder date_order = DateOrder::kUnknown;

  // Empty, or a word for nothing such as NA.
  [[nodiscard]] bool blank() const;
  [[nodiscard]] bool is_date() const { return WrittenDate::parse(text).has_value(); }

  // A number of `unit`, a duration such as 20m, or h:mm:ss. It may be negative.
  [[nodiscard]] Millis time_span(Millis unit) const;
  // A date, or a number or duration from the trace's own zero.
  [[nodiscard]] Millis instant(Millis unit) const;
  // From 0 to `most`. A currency's sign or a percent sign is passed over.
  [[nodiscard]] double number(double most) const;
  [[nodiscard]] int whole_number(int most) const;
  // A bare number is given the suffix `unit`.
  [[nodiscard]] Quantity quantity(std::string_view unit) const;

  [[noreturn]] void refuse(std::string_view fault, std::string_view remedy) const;

 private:
  // Falls back on `time`, in milliseconds.
  [[nodiscard]] std::optional<Millis> number_or_duration(Millis unit,
                                                         std::optional<double> time) const;
  [[nodiscard]] Millis time_of(const WrittenDate& date) const;
  // With a decimal point and no grouping.
  [[nodiscard]] std::string plain_number() const;
};

// Whether a bare number, read as so many seconds, could be a spreadsheet's date. Those count days
// from 1900, which puts recent ones in a range of their own.
[[nodiscard]] constexpr bool may_be_serial_date(Millis time) {
  return time > 36'000 * kSecond && time < 55'000 * kSecond;
}

}  // namespace muster
