#include "document/csv/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

// Leaves room for Unix times, and none for a date such as 202603142105 to pass for seconds.
constexpr double kLargestTime = 1e13;

constexpr auto kWordsForNothing = std::to_array<std::string_view>(
    {"", "-", "--", "na", "n/a", "#n/a", "nan", "nat", "null", "\\n", "none", "<none>", "unknown"});

// "1,234" or "12.345.678": one to three digits, and then threes.
bool is_grouped(std::string_view digits, char separator) {
  const auto groups = split(digits, separator);
  return groups.size() > 1 && !groups.front().empty() && groups.front().size() <= 3 &&
         !groups.front().starts_with('0') &&
         std::all_of(groups.begin() + 1, groups.end(),
                     [](auto group) { return group.size() == 3; });
}

// Without the spaces or apostrophes that group its thousands, and with a plain minus sign.
std::string ungrouped(std::string_view text) {
  std::string number(text);
  if (number.find_first_not_of("0123456789,.") == std::string::npos) return number;
  for (const auto& [fancy, plain] : {std::pair<std::string_view, std::string_view>{"\u00a0", " "},
                                     {"\u202f", " "},
                                     {"\u2009", " "},
                                     {"\u2019", " "},
                                     {"'", " "},
                                     {"\u2212", "-"}}) {
    for (std::size_t at = 0; (at = number.find(fancy, at)) != std::string::npos;)
      number.replace(at, fancy.size(), plain);
  }
  number = std::string(trimmed(number));
  const std::string_view whole = std::string_view(number).substr(0, number.find_first_of(",."));
  if (number.find_first_not_of("0123456789,. ") == std::string::npos && is_grouped(whole, ' '))
    std::erase(number, ' ');
  return number;
}

// The position of a number's last comma or point, if it is made of those and digits.
std::optional<std::size_t> last_mark_in(std::string_view number) {
  const std::size_t last = number.find_last_of(",.");
  if (last == std::string::npos || number.find_first_not_of("-+0123456789,.") != std::string::npos)
    return std::nullopt;
  return last;
}

// The decimal mark that the number uses, or 0 for an ambiguous one like "1,234".
char decimal_mark_of(std::string_view number, std::size_t last) {
  const char mark = number[last];
  const char other = mark == ',' ? '.' : ',';
  if (!is_grouped(number, mark) || number.find(other) != std::string::npos) return mark;
  return number.find(mark) == last ? '\0' : other;
}

std::string without_currency(std::string_view text) {
  for (const std::string_view sign : {"US$", "$", "USD", "\u20ac", "EUR", "\u00a3", "%"}) {
    if (text.starts_with(sign)) text.remove_prefix(sign.size());
    if (text.ends_with(sign)) text.remove_suffix(sign.size());
  }
  return ungrouped(text);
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
    std::string plain(part);
    std::ranges::replace(plain, ',', '.');
    const auto number = parse_number(plain);
    if (!number || std::signbit(*number)) return std::nullopt;
    seconds = seconds * 60 + *number;
  }
  return hours * kHour + seconds * kSecond;
}

}  // namespace

void TableLocale::Detector::observe(std::string_view cell) {
  if (const auto date = WrittenDate::parse(cell)) {
    orders_.insert(date->order_shown());
  } else if (const std::string number = without_currency(cell); last_mark_in(number)) {
    marks_.insert(decimal_mark_of(number, number.find_last_of(",.")));
  }
}

TableLocale TableLocale::Detector::locale() const {
  TableLocale locale;
  if (marks_.contains('.') != marks_.contains(','))
    locale.decimal_mark = marks_.contains('.') ? '.' : ',';
  const bool day_first = orders_.contains(DateOrder::kDayFirst);
  if (day_first != orders_.contains(DateOrder::kMonthFirst))
    locale.date_order = day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  return locale;
}

bool CsvCell::blank() const {
  return std::ranges::find(kWordsForNothing, lower_case(text)) != kWordsForNothing.end();
}

void CsvCell::refuse(std::string_view fault, std::string_view remedy) const {
  throw InputError(*origin, fmt::format("{} is {}, {}", column, in_quotes(text), fault), remedy);
}

std::string CsvCell::plain_number() const {
  std::string number = ungrouped(text);
  const auto last = last_mark_in(number);
  if (!last) {
    // "1,5E+03" or "1,5Gi".
    if (std::ranges::count(number, ',') == 1 &&
        !is_grouped(number.substr(0, number.find_first_not_of("0123456789,")), ','))
      std::ranges::replace(number, ',', '.');
    return number;
  }
  char mark = decimal_mark_of(number, *last);
  if (mark == 0 && locale != nullptr) mark = (*locale)().decimal_mark;
  // Files with semicolons come from places where a point groups thousands.
  if (mark == 0 && (number[*last] == ',' || delimiter == ';')) {
    refuse("which could be thousands or a fraction",
           "save it without thousands separators, with a decimal point and commas between cells");
  }
  const char grouping = mark == ',' ? '.' : ',';
  if (is_grouped(std::string_view(number).substr(0, number.find(mark == ',' ? ',' : '.')),
                 grouping))
    std::erase(number, grouping);
  if (mark == ',' && std::ranges::count(number, ',') == 1) std::ranges::replace(number, ',', '.');
  return number;
}

std::optional<Millis> CsvCell::number_or_duration(Millis unit, std::optional<double> time) const {
  if (const auto number = parse_number(plain_number())) time = *number * static_cast<double>(unit);
  if (!time) return parse_duration(plain_number());
  if (std::abs(*time) > kLargestTime)
    refuse("which is too large", "give the column's unit, or write a date like 2026-03-02 09:00");
  return std::llround(*time);
}

Millis CsvCell::time_span(Millis unit) const {
  const auto time = number_or_duration(unit, parse_clock(text));
  if (!time) refuse("which is no length of time", "use seconds, h:mm:ss or a duration such as 20m");
  return *time;
}

Millis CsvCell::time_of(const WrittenDate& date) const {
  if (!date.unknown_zone.empty()) {
    refuse("whose time zone " + date.unknown_zone + " is ambiguous or not known",
           "write an offset such as +05:30, or the times in UTC");
  }
  DateOrder order = date_order;
  if (order == DateOrder::kUnknown && date.day_and_month_may_swap) {
    order = locale != nullptr ? (*locale)().date_order : date.order_shown();
    if (order == DateOrder::kUnknown && date.day != date.month) {
      refuse("and the other dates do not settle whether the day or the month comes first",
             "write the year first, as in 2026-03-02, or give a trace's dateOrder");
    }
  }
  const auto time = date.time(order);
  if (!time) refuse("which is no date", "check its day and month");
  return *time;
}

Millis CsvCell::instant(Millis unit) const {
  if (const auto date = WrittenDate::parse(text)) return time_of(*date);
  const auto time = number_or_duration(unit, std::nullopt);
  if (!time) {
    refuse("which is no time that can be read with certainty",
           "use seconds, or a whole date such as 2026-03-02 09:00:00");
  }
  return *time;
}

double CsvCell::number(double most) const {
  const std::string digits = without_currency(text);
  CsvCell bare = *this;
  bare.text = digits;
  const auto value = parse_number(bare.plain_number());
  if (!value || *value < 0 || *value > most)
    refuse(fmt::format("which is no number from 0 to {}", most), "write it like 2 or 0.29");
  return *value;
}

int CsvCell::whole_number(int most) const {
  const double value = number(most);
  if (value != std::floor(value)) refuse("which is no whole number", "write it like 4");
  return static_cast<int>(value);
}

Quantity CsvCell::quantity(std::string_view unit) const {
  std::string number = plain_number();
  if (const auto value = parse_number(number)) {
    if (number.find_first_of("eE") != std::string::npos) number = fmt::format("{:.6f}", *value);
    number += unit;
  }
  // A person types "16 Gi" or "16GiB".
  if (number.ends_with("iB")) number.pop_back();
  if (const std::size_t gap = number.find(' '); gap + 1 == number.find_first_of("kKMGTP"))
    std::erase(number, ' ');
  const auto amount = Quantity::parse(number);
  if (!amount) refuse("which is no quantity", "write it like 2, 500m or 16Gi");
  if (*amount > Quantity::whole(limits::kAmount)) refuse("which is above 1Pi", "check its unit");
  return *amount;
}

}  // namespace muster
