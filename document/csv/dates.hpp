#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace muster {

enum class DateOrder : std::uint8_t { kUnknown, kDayFirst, kMonthFirst };

// A date with an optional time and zone, in any of the usual spellings: "2026-03-02T09:00:00Z",
// "02.03.2026 09:00", "3/2/26 9:00 AM", "Mon, 2 Mar 2026 09:00:00 +0100", "March 2, 2026 9:00 PST".
struct WrittenDate {
  int year = 0;
  // Where day and month are ambiguous, as in "02/03/2026", the first number is taken for the day.
  int month = 0;
  int day = 0;
  bool day_and_month_may_swap = false;
  // From midnight in UTC. A time with no zone is in UTC.
  Millis time_of_day = 0;
  // A zone name that is unknown or ambiguous, such as IST.
  std::string unknown_zone;

  [[nodiscard]] static std::optional<WrittenDate> parse(std::string_view text);

  // The order of day and month, if a number above 12 reveals it.
  [[nodiscard]] DateOrder order_shown() const;
  // Since 1970. Nothing if the calendar has no such day.
  [[nodiscard]] std::optional<Millis> time(DateOrder order) const;
};

}  // namespace muster
