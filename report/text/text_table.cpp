#include "report/text/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/time.hpp"
#include "report/text/escaping.hpp"

namespace muster {
namespace {

// The width is counted in code points.
std::size_t width_of(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string with_thousands(std::string digits) {
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

}  // namespace

void TextTable::add(std::vector<std::string> row) {
  for (std::string& cell : row) cell = for_terminal(cell);
  rows_.push_back(std::move(row));
}

std::string TextTable::text() const {
  std::vector<std::size_t> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += (is_number(i) ? padding + row[i] : row[i] + padding) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string show_number(std::optional<double> number) {
  if (!number) return "-";
  if (*number < 100) return fmt::format("{:.3g}", *number);
  return with_thousands(fmt::format("{:.0f}", *number));
}

std::string show_money(std::optional<double> amount) {
  return amount ? with_thousands(fmt::format("{:.2f}", *amount)) : "-";
}

std::string show_seconds(std::optional<double> seconds) {
  if (!seconds) return "-";
  if (*seconds > to_seconds(kLongestDuration))
    return show_number(*seconds / to_seconds(kDay)) + "d";
  return format_duration(std::llround(*seconds * kSecond));
}

std::string show_percent(std::optional<double> fraction) {
  if (!fraction) return "-";
  return *fraction > 0 && *fraction < 0.005 ? "<1%" : fmt::format("{:.0f}%", *fraction * 100);
}

}  // namespace muster
