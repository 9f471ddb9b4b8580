#include "base/cron.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <utility>

#include "base/text.hpp"

namespace muster {
namespace {

// Eight years can pass between leap days.
constexpr int kLongestGapInDays = 8 * 366;

struct Field {
  std::string_view title;
  int first;
  int last;
  std::string_view names;
};

constexpr Field kMinutes{"minute", 0, 59, ""};
constexpr Field kHours{"hour", 0, 23, ""};
constexpr Field kDays{"day of the month", 1, 31, ""};
constexpr Field kMonths{"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"};
constexpr Field kWeekdays{"day of the week", 0, 6, "sun mon tue wed thu fri sat"};

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kMacros = {{
    {"@hourly", "0 * * * *"},
    {"@daily", "0 0 * * *"},
    {"@midnight", "0 0 * * *"},
    {"@weekly", "0 0 * * 0"},
    {"@monthly", "0 0 1 * *"},
    {"@yearly", "0 0 1 1 *"},
    {"@annually", "0 0 1 1 *"},
}};

std::optional<std::int64_t> parse_value(std::string_view text, const Field& field) {
  const auto names = words(field.names);
  const auto name = std::ranges::find(names, lower_case(text));
  if (name != names.end()) return field.first + (name - names.begin());
  const auto number = parse_integer(text);
  return number && *number >= field.first && *number <= field.last ? number : std::nullopt;
}

bool is_wildcard(std::string_view text) { return text == "*" || text == "?"; }

// Adds one "*", "a", "a-b" or any of those with "/step". Returns false if it is malformed.
bool add_range(std::string_view text, const Field& field, std::bitset<64>& values) {
  const auto parts = split(text, '/');
  const auto ends = split(parts.front(), '-');
  const bool wildcard = is_wildcard(parts.front());
  const bool open = wildcard || (ends.size() == 1 && parts.size() > 1);
  const auto first = wildcard ? field.first : parse_value(ends.front(), field);
  const auto last = open ? field.last : parse_value(ends.back(), field);
  const auto step = parts.size() > 1 ? parse_integer(parts.back()) : 1;
  if (parts.size() > 2 || ends.size() > 2 || !first || !last || !step) return false;
  if (*step < 1 || *first > *last) return false;
  for (auto value = *first; value <= *last; ++value) {
    if ((value - *first) % *step == 0) values.set(value);
  }
  return true;
}

std::bitset<64> parse_field(std::string_view text, const Field& field, const Origin& origin) {
  std::bitset<64> values;
  for (const std::string_view range : split(text, ',')) {
    if (add_range(range, field, values)) continue;
    throw InputError(origin, fmt::format("{} is not a cron {}", in_quotes(range), field.title),
                     fmt::format("use *, a value from {} to {}, a range or a step such as */2",
                                 field.first, field.last));
  }
  return values;
}

bool is_unrestricted(std::string_view text) { return is_wildcard(text) || text == "*/1"; }

}  // namespace

std::pair<std::string_view, std::string_view> split_cron_zone(std::string_view text) {
  text = trimmed(text);
  if (!text.starts_with("CRON_TZ=") && !text.starts_with("TZ=")) return {"", text};
  text.remove_prefix(text.find('=') + 1);
  const std::string_view zone = text.substr(0, text.find(' '));
  return {zone, trimmed(text.substr(zone.size()))};
}

Cron::Cron(std::string_view schedule, const Origin& origin) {
  const auto [zone_name, text] = split_cron_zone(schedule);
  const auto zone = zone_name.empty() ? TimeZone() : TimeZone::named(zone_name);
  if (!zone) {
    throw InputError(origin, "this machine has no time zone " + in_quotes(zone_name),
                     "use a name such as Europe/Berlin, and install the package tzdata");
  }
  zone_ = *zone;
  const auto* const macro = std::ranges::find(kMacros, text, &decltype(kMacros)::value_type::first);
  const auto fields = words(macro == kMacros.end() ? text : macro->second);
  if (fields.size() != 5) {
    throw InputError(origin, in_quotes(text) + " is not a cron schedule",
                     "give five fields in UTC: minute, hour, day of the month, month and weekday");
  }
  minutes_ = parse_field(fields[0], kMinutes, origin);
  hours_ = parse_field(fields[1], kHours, origin);
  days_ = parse_field(fields[2], kDays, origin);
  months_ = parse_field(fields[3], kMonths, origin);
  weekdays_ = parse_field(fields[4], kWeekdays, origin);
  either_day_ = !is_unrestricted(fields[2]) && !is_unrestricted(fields[4]);
  if (next_local(0) == kNever) {
    throw InputError(origin, in_quotes(text) + " never fires", "choose a day that the month has");
  }
}

bool Cron::fires_on(Millis day) const {
  const std::chrono::sys_days midnight{std::chrono::days(day)};
  const std::chrono::year_month_day date(midnight);
  const bool by_date = days_[static_cast<unsigned>(date.day())];
  const bool by_weekday = weekdays_[std::chrono::weekday(midnight).c_encoding()];
  return months_[static_cast<unsigned>(date.month())] &&
         (either_day_ ? by_date || by_weekday : by_date && by_weekday);
}

Millis Cron::next(Millis time) const {
  while (true) {
    const auto [offset, end] = zone_.span_at(time);
    const Millis local = next_local(std::max<Millis>(0, time + offset));
    if (local == kNever) return kNever;
    if (local - offset < end) return local - offset;
    time = end;
  }
}

Millis Cron::next_local(Millis time) const {
  const Millis today = time / kDay;
  for (Millis day = today; day <= today + kLongestGapInDays; ++day) {
    if (!fires_on(day)) continue;
    const Millis from = day == today ? (time % kDay + kMinute - 1) / kMinute : 0;
    for (Millis minute = from; minute < kDay / kMinute; ++minute) {
      if (hours_[minute / 60] && minutes_[minute % 60]) return day * kDay + minute * kMinute;
    }
  }
  return kNever;
}

int Cron::firings_per_day() const { return static_cast<int>(minutes_.count() * hours_.count()); }

}  // namespace muster
