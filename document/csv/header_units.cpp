#include "document/csv/header_units.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.hpp"

namespace muster {
namespace {

struct NamedUnit {
  Measure measure;
  std::string_view unit;
  // With spaces between.
  std::string_view names;
};

constexpr auto kNamedUnits = std::to_array<NamedUnit>({
    {Measure::kTime, "ms", "ms msec millis milliseconds"},
    {Measure::kTime, "s", "s sec secs seconds"},
    {Measure::kTime, "m", "m min mins minutes"},
    {Measure::kTime, "h", "h hr hrs hours"},
    {Measure::kTime, "d", "d days"},
    {Measure::kCores, "m", "m milli millis millicores mcpu"},
    {Measure::kBytes, "", "bytes"},
    {Measure::kBytes, "k", "kb"},
    {Measure::kBytes, "Ki", "ki kib"},
    {Measure::kBytes, "M", "mb"},
    {Measure::kBytes, "Mi", "mi mib"},
    {Measure::kBytes, "G", "gb"},
    {Measure::kBytes, "Gi", "gi gib"},
});

bool begins_a_word(std::string_view text, std::size_t at) {
  if (at == 0) return text.size() > 1;
  const auto before = static_cast<unsigned char>(text[at - 1]);
  return std::isalnum(before) == 0 ||
         (std::islower(before) != 0 && std::isupper(static_cast<unsigned char>(text[at])) != 0);
}

}  // namespace

std::optional<std::string_view> unit_called(std::string_view word, Measure measure) {
  for (const NamedUnit& each : kNamedUnits) {
    if (each.measure == measure && std::ranges::count(words(each.names), word) > 0)
      return each.unit;
  }
  return std::nullopt;
}

std::optional<std::string_view> unit_in_header(std::string_view header, Measure measure) {
  header = header.substr(0, header.find_last_not_of(")]. ") + 1);
  for (std::size_t at = 0; at < header.size(); ++at) {
    if (!begins_a_word(header, at)) continue;
    if (const auto unit = unit_called(lower_case(header.substr(at)), measure)) return unit;
  }
  return std::nullopt;
}

}  // namespace muster
