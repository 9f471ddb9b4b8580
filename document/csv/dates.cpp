#include "document/csv/dates.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "base/text.hpp"

namespace muster {
namespace {

constexpr auto kMonthNames =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                     "august", "september", "october", "november", "december"});
constexpr auto kDayNames = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

// In minutes east. CST, IST and BST each stand for several zones.
constexpr auto kZones = std::to_array<std::pair<std::string_view, int>>(
    {{"z", 0},      {"utc", 0},    {"gmt", 0},    {"ut", 0},     {"wet", 0},    {"west", 60},
     {"cet", 60},   {"cest", 120}, {"eet", 120},  {"eest", 180}, {"msk", 180},  {"sgt", 480},
     {"hkt", 480},  {"jst", 540},  {"kst", 540},  {"aest", 600}, {"aedt", 660}, {"est", -300},
     {"edt", -240}, {"cdt", -300}, {"mst", -420}, {"mdt", -360}, {"pst", -480}, {"pdt", -420}});

constexpr std::string_view kNumerals = "0123456789";
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";

// From 1, for a name or its first three letters or more. 0 for any other word.
template <std::size_t Size>
int position_of_name(std::string_view word, const std::array<std::string_view, Size>& names) {
  const auto* const found = std::ranges::find_if(
      names, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

class DateScanner {
 public:
  // `text` is in lower case.
  explicit DateScanner(std::string_view text) : rest_(text) {}

  std::optional<WrittenDate> scan() {
    if (position_of_name(peek(kLetters), kDayNames) > 0) take(kLetters);
    take(" ,.");
    if (!scan_day()) return std::nullopt;
    take(" ,");
    if (peek(kLetters) == "t" || peek(kLetters) == "at") take(kLetters);
    take(" _");
    if (!rest_.empty() && !(scan_clock() && scan_zone())) return std::nullopt;
    // Unix's date puts the year last.
    if (date_.year == 0 && peek(kNumerals).size() == 4) date_.year = number(take(kNumerals));
    return rest_.empty() && date_.year > 0 ? std::optional(date_) : std::nullopt;
  }

 private:
  [[nodiscard]] std::string_view peek(std::string_view letters) const {
    return rest_.substr(0, rest_.find_first_not_of(letters));
  }
  std::string_view take(std::string_view letters, std::size_t most = std::string_view::npos) {
    const std::string_view run = peek(letters).substr(0, most);
    rest_.remove_prefix(run.size());
    return run;
  }
  static int number(std::string_view digits) {
    return digits.size() > 4 ? -1 : static_cast<int>(parse_integer(digits).value_or(-1));
  }
  // A two-digit year is read as POSIX reads it.
  bool set_year(std::string_view digits) {
    date_.year = number(digits);
    if (digits.size() == 2) date_.year += date_.year < 69 ? 2000 : 1900;
    return digits.size() == 2 || digits.size() == 4;
  }

  // "Mar 2, 2026", "March 2nd 2026", or "Mar 2" with the year to come.
  bool scan_month_first() {
    date_.month = position_of_name(take(kLetters), kMonthNames);
    take(" .-/");
    date_.day = number(take(kNumerals));
    take("stndrh", 2);
    take(" ,-/");
    const bool is_clock = rest_.substr(peek(kNumerals).size()).starts_with(':');
    return date_.month > 0 && date_.day > 0 && (is_clock || set_year(take(kNumerals)));
  }

  bool scan_day() {
    if (!peek(kLetters).empty()) return scan_month_first();
    if (peek(kNumerals).size() == 8 && rest_.substr(8).starts_with('t')) {
      set_year(take(kNumerals, 4));
      date_.month = number(take(kNumerals, 2));
      date_.day = number(take(kNumerals));
      return true;
    }
    const std::string_view first = take(kNumerals);
    take("stndrh", 2);
    const std::string_view mark = take(" .-/");
    const int named = position_of_name(peek(kLetters), kMonthNames);
    date_.month = named > 0 ? named : number(peek(kNumerals));
    const std::size_t width = take(named > 0 ? kLetters : kNumerals).size();
    const std::string_view second_mark = take(named > 0 ? " .,-/" : " .-/");
    const std::string_view last = take(kNumerals);
    if (named == 0 && (mark != second_mark || mark == " " || mark.empty() || width > 2))
      return false;
    const bool year_first = first.size() == 4;
    date_.day = number(year_first ? last : first);
    // Dates with points between their parts always have the day first.
    date_.day_and_month_may_swap = !year_first && named == 0 && !mark.starts_with('.');
    return set_year(year_first ? first : last) && (year_first ? last : first).size() <= 2 &&
           date_.day > 0 && date_.month > 0;
  }

  bool scan_clock() {
    const bool compact = peek(kNumerals).size() == 6;
    int hour = number(take(kNumerals, 2));
    const bool has_minutes = compact || !take(":", 1).empty();
    const int minute = has_minutes ? number(take(kNumerals, 2)) : 0;
    const int second = compact || !take(":", 1).empty() ? number(take(kNumerals, 2)) : 0;
    const std::string fraction(take(".,", 1).empty() ? "" : take(kNumerals));
    // Recent spreadsheets put a narrow space before AM.
    take(" \u202f\u00a0");
    const std::string_view half = peek("apm.");
    const bool of_twelve = half == "am" || half == "pm" || half == "a.m." || half == "p.m.";
    if (of_twelve) {
      if (hour < 1 || hour > 12) return false;
      hour = hour % 12 + (take("apm.").starts_with('p') ? 12 : 0);
    }
    date_.time_of_day = hour * kHour + minute * kMinute + second * kSecond +
                        number((fraction + "000").substr(0, 3));
    return (has_minutes || of_twelve) && hour >= 0 && hour < 24 && minute >= 0 && minute < 60 &&
           second >= 0 && second <= 60;
  }

  // "Z", "CET", "+01:00", "GMT+1", or Go's "+0100 CET", where the number counts.
  bool scan_zone() {
    take(" ");
    const std::string_view name = take("abcdefghijklmnopqrstuvwxyz/_");
    take(" ");
    const std::string_view sign = take("+-", 1);
    if (sign.empty()) {
      const auto* const zone =
          std::ranges::find(kZones, name, &decltype(kZones)::value_type::first);
      if (zone != kZones.end()) date_.time_of_day -= zone->second * kMinute;
      if (zone == kZones.end()) date_.unknown_zone = name;
      return true;
    }
    const int hours = number(take(kNumerals, peek(kNumerals).size() == 3 ? 1 : 2));
    take(":", 1);
    const int minutes = peek(kNumerals).empty() ? 0 : number(take(kNumerals, 2));
    date_.time_of_day -= (sign == "-" ? -1 : 1) * (hours * kHour + minutes * kMinute);
    take("abcdefghijklmnopqrstuvwxyz/_ ()[]");
    return hours >= 0 && hours <= 14 && minutes < 60;
  }

  std::string_view rest_;
  WrittenDate date_;
};

}  // namespace

std::optional<WrittenDate> WrittenDate::parse(std::string_view text) {
  // Most cells are plain numbers.
  if (text.find_first_not_of(kNumerals) == std::string_view::npos) return std::nullopt;
  return DateScanner(lower_case(trimmed(text))).scan();
}

DateOrder WrittenDate::order_shown() const {
  if (!day_and_month_may_swap || (day > 12) == (month > 12)) return DateOrder::kUnknown;
  return day > 12 ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
}

std::optional<Millis> WrittenDate::time(DateOrder order) const {
  const bool swaps = day_and_month_may_swap && order == DateOrder::kMonthFirst;
  const auto date = std::chrono::year(year) / (swaps ? day : month) / (swaps ? month : day);
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count() * kDay + time_of_day;
}

}  // namespace muster
