#include "document/csv/header_units.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.hpp"

namespace muster {
namespace {

struct NamedUnit {
  ColumnMeasure measure;
  std::string_view unit;
  // With spaces between.
  std::string_view names;
};

constexpr auto kNamedUnits = std::to_array<NamedUnit>({
    {ColumnMeasure::kTime, "ms", "ms msec millis milliseconds"},
    {ColumnMeasure::kTime, "s", "s sec secs seconds"},
    {ColumnMeasure::kTime, "m", "m min mins minutes"},
    {ColumnMeasure::kTime, "h", "h hr hrs hours"},
    {ColumnMeasure::kTime, "d", "d days"},
    {ColumnMeasure::kCores, "m", "m milli millis millicores mcpu"},
    {ColumnMeasure::kBytes, "", "bytes"},
    {ColumnMeasure::kBytes, "k", "kb"},
    {ColumnMeasure::kBytes, "Ki", "ki kib"},
    {ColumnMeasure::kBytes, "M", "mb"},
    {ColumnMeasure::kBytes, "Mi", "mi mib"},
    {ColumnMeasure::kBytes, "G", "gb"},
    {ColumnMeasure::kBytes, "Gi", "gi gib"},
});

bool begins_a_word(std::string_view text, std::size_t at) {
  if (at == 0) return text.size() > 1;
  const auto before = static_cast<unsigned char>(text[at - 1]);
  return std::isalnum(before) == 0 ||
         (std::islower(before) != 0 && std::isupper(static_cast<unsigned char>(text[at])) != 0);
}

}  // namespace

std::optional<std::string_view> unit_called(std::string_view word, ColumnMeasure measure) {
  for (const NamedUnit& each : kNamedUnits) {
    if (each.measure == measure && std::ranges::count(words(each.names), word) > 0)
      return each.unit;
  }
  return std::nullopt;
}

std::optional<std::string_view> unit_in_header(std::string_view header, ColumnMeasure measure) {
  header = header.substr(0, header.find_last_not_of(")]. ") + 1);
  for (std::size_t at = 0; at < header.size(); ++at) {
    if (!begins_a_word(header, at)) continue;
    if (const auto unit = unit_called(lower_case(header.substr(at)), measure)) return unit;
  }
  return std::nullopt;
}

}  // namespace muster
