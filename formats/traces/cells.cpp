#include "formats/traces/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "models/limits.hpp"
#include "models/text.hpp"

namespace muster {
namespace {

// Leaves room for Unix times.
constexpr double kLargestTime = 1e15;

constexpr auto kWordsForNothing = std::to_array<std::string_view>(
    {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"});

// "1,234" or "12.345.678": one to three digits, and then threes.
bool is_grouped(std::string_view digits, char separator) {
  const auto groups = split(digits, separator);
  return groups.size() > 1 && !groups.front().empty() && groups.front().size() <= 3 &&
         !groups.front().starts_with('0') &&
         std::all_of(groups.begin() + 1, groups.end(),
                     [](auto group) { return group.size() == 3; });
}

// "h:mm:ss", with days before it as Slurm ("1-02:00:00") or pandas ("1 days 02:00:00") writes them.
std::optional<double> parse_clock(std::string_view text) {
  double hours = 0;
  for (const std::string_view mark : {"-", " days ", " day, ", " days, "}) {
    const std::size_t at = text.find(mark);
    const auto days =
        at == std::string_view::npos ? std::nullopt : parse_integer(text.substr(0, at));
    if (!days || *days < 0) continue;
    hours = static_cast<double>(*days) * 24;
    text.remove_prefix(at + mark.size());
  }
  const auto parts = split(text, ':');
  if (parts.size() != 3) return std::nullopt;
  double seconds = 0;
  for (const std::string_view part : parts) {
    const auto number = parse_number(part);
    if (!number || std::signbit(*number)) return std::nullopt;
    seconds = seconds * 60 + *number;
  }
  return hours * kHour + seconds * kSecond;
}

}  // namespace

bool Cell::blank() const {
  return std::ranges::find(kWordsForNothing, lower_case(text)) != kWordsForNothing.end();
}

void Cell::refuse(std::string_view fault, std::string_view remedy) const {
  throw InputError(*origin, fmt::format("{} is {}, {}", column, in_quotes(text), fault), remedy);
}

std::string Cell::plain_number() const {
  std::string number(text);
  const std::size_t last = number.find_last_of(",.");
  if (last == std::string::npos || number.find_first_not_of("0123456789,.") != std::string::npos) {
    return number;
  }
  const char mark = number[last];
  const char other = mark == ',' ? '.' : ',';
  if (is_grouped(number, mark) && number.find(other) == std::string::npos) {
    // Files with semicolons come from places where a point groups thousands.
    if (number.find(mark) != last) {
      std::erase(number, mark);
    } else if (mark == ',' || delimiter == ';') {
      refuse("which could be thousands or a fraction",
             "save it without thousands separators, with a decimal point and commas between cells");
    }
    return number;
  }
  if (is_grouped(std::string_view(number).substr(0, last), other)) std::erase(number, other);
  if (std::ranges::count(number, ',') == 1) std::ranges::replace(number, ',', '.');
  return number;
}

std::optional<Millis> Cell::number_or_duration(Millis unit, std::optional<double> time) const {
  if (const auto number = parse_number(plain_number())) time = *number * static_cast<double>(unit);
  if (!time) return parse_duration(text);
  if (std::abs(*time) > kLargestTime) refuse("which is too large", "give the column's unit");
  return std::llround(*time);
}

Millis Cell::time_span(Millis unit) const {
  const auto time = number_or_duration(unit, parse_clock(text));
  if (!time) refuse("which is no length of time", "use seconds, h:mm:ss or a duration such as 20m");
  return *time;
}

Millis Cell::instant(Millis unit) const {
  if (const auto date = parse_timestamp(text)) return *date;
  const auto time = number_or_duration(unit, std::nullopt);
  if (!time) {
    refuse("which is no time that can be read with certainty",
           "use seconds, or a whole date with the year first, such as 2026-03-02 09:00:00");
  }
  return *time;
}

double Cell::number(double most) const {
  Cell bare = *this;
  if (bare.text.starts_with('$')) bare.text.remove_prefix(1);
  if (bare.text.ends_with('%')) bare.text.remove_suffix(1);
  bare.text = trimmed(bare.text);
  const auto value = parse_number(bare.plain_number());
  if (!value || *value < 0 || *value > most)
    refuse(fmt::format("which is no number from 0 to {}", most), "write it like 2 or 0.29");
  return *value;
}

int Cell::whole_number(int most) const {
  const double value = number(most);
  if (value != std::floor(value)) refuse("which is no whole number", "write it like 4");
  return static_cast<int>(value);
}

Quantity Cell::quantity(std::string_view unit) const {
  std::string number = plain_number();
  if (parse_number(number)) number += unit;
  const auto amount = Quantity::parse(number);
  if (!amount) refuse("which is no quantity", "write it like 2, 500m or 16Gi");
  if (*amount > Quantity::whole(limits::kAmount)) refuse("which is above 1Pi", "check its unit");
  return *amount;
}

}  // namespace muster
