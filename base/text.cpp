#include "base/text.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/disclosure.hpp"

namespace muster {
namespace {

constexpr std::string_view kSpace = " \t\r\n";
constexpr std::size_t kLongestQuotation = 80;
constexpr std::size_t kLongestList = 24;

template <typename Number>
std::optional<Number> parse_whole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replace, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

// Whether at most `edits` edits turn `a` into `b`, ignoring case. This runs on every key of every
// pod in a dump, so it gives up early.
bool are_within(std::size_t edits, std::string_view a, std::string_view b) {
  if (a.size() > b.size() + edits || b.size() > a.size() + edits) return false;
  // In ASCII this bit is all that tells the cases apart.
  const auto same = [](char x, char y) { return (x | ' ') == (y | ' '); };
  const auto common = std::ranges::mismatch(a, b, same).in1 - a.begin();
  a.remove_prefix(common);
  b.remove_prefix(common);
  if (a.empty() || b.empty()) return true;
  return edits > 0 &&
         (are_within(edits - 1, a.substr(1), b.substr(1)) ||
          are_within(edits - 1, a.substr(1), b) || are_within(edits - 1, a, b.substr(1)));
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(found.back().size()))) {
    found.push_back(text.substr(0, text.find_first_of(kSpace)));
  }
  return found;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

std::optional<double> parse_number(std::string_view text) {
  const auto number = parse_whole<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

bool glob_matches(const std::string& pattern, const std::string& text) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::string in_quotes(std::string_view text) {
  const std::string shown = without_credentials(text);
  const bool cut = shown.size() > kLongestQuotation;
  return fmt::format("\"{}{}\"", shown.substr(0, kLongestQuotation), cut ? "..." : "");
}

std::optional<std::string> nearest(std::string_view wrong, const std::vector<std::string>& known) {
  const std::string typed = lower_case(wrong.substr(0, kLongestQuotation));
  std::optional<std::string> best;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
  for (const std::string& name : known) {
    const std::string candidate = lower_case(name);
    std::size_t distance = edit_distance(typed, candidate);
    const bool abbreviates = std::min(typed.size(), candidate.size()) >= 3 &&
                             (candidate.starts_with(typed) || typed.starts_with(candidate));
    if (abbreviates) distance = std::min<std::size_t>(distance, 2);
    if (distance < least && distance < typed.size()) {
      least = distance;
      best = name;
    }
  }
  return best;
}

std::optional<std::string> typo_for(const std::string& name,
                                    const std::vector<std::string>& known) {
  if (std::ranges::find(known, name) != known.end()) return std::nullopt;
  const std::size_t most = name.size() > 5 ? 2 : 1;
  const auto near = [&](const std::string& other) { return are_within(most, name, other); };
  if (std::ranges::none_of(known, near)) return std::nullopt;
  const auto meant = nearest(name, known);
  return meant && near(*meant) ? meant : std::nullopt;
}

std::string suggestion(std::string_view wrong, const std::vector<std::string>& known) {
  if (const auto name = nearest(wrong, known)) return "did you mean " + in_quotes(*name) + "?";
  if (known.empty()) return "there are none to choose from";
  const auto shown = static_cast<std::ptrdiff_t>(std::min(known.size(), kLongestList));
  return fmt::format("use one of {}{}", fmt::join(known.begin(), known.begin() + shown, ", "),
                     known.size() > kLongestList ? ", ..." : "");
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace muster
