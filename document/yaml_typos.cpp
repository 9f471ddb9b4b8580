#include "document/yaml_typos.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/disclosure.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::string_view kZeroWidthSpace = "\xE2\x80\x8B";
constexpr std::string_view kJoinedMark = "\xEF\xBB\xBF";

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool has_false_space(std::string_view text) {
  return holds(text, kNoBreakSpace) || holds(text, kZeroWidthSpace);
}

// As in "count:10".
bool lacks_space(std::string_view line) {
  line = trimmed(line);
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos || line.ends_with(':') || holds(line, ": ")) return false;
  return std::ranges::all_of(line.substr(0, colon),
                             [](unsigned char c) { return std::isalpha(c) != 0; });
}

struct YamlTypo {
  bool (*shows_in)(std::string_view line);
  std::string_view fault;
  std::string_view remedy;
};

constexpr YamlTypo kFalseSpace = {has_false_space, "there is a no-break or zero-width space here",
                                  "replace it with a plain space"};
constexpr YamlTypo kNoSpace = {lacks_space, "there is no space after the colon", "add one"};

constexpr auto kYamlTypos = std::to_array<YamlTypo>({
    kFalseSpace,
    {[](std::string_view line) { return line.starts_with("```"); }, "this is a Markdown fence",
     "remove it"},
    {[](std::string_view line) {
       return line.starts_with("<<<<<<<") || line.starts_with("=======");
     },
     "this is the mark of a merge conflict", "resolve it"},
    {[](std::string_view line) { return trimmed(line).starts_with("{{"); },
     "this template is not rendered", "give the output of helm template"},
    {[](std::string_view line) {
       return holds(line.substr(0, line.find_first_not_of(" \t")), "\t");
     },
     "this line is indented with a tab", "indent with spaces"},
    kNoSpace,
});

int line_at(std::string_view text, std::size_t position) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, position), '\n'));
}

}  // namespace

std::string tidied_yaml(std::string text, const Origin& file) {
  if (const std::size_t nul = text.find('\0'); nul != std::string::npos) {
    // yaml-cpp would take a NUL byte for an escape.
    throw InputError(file.at_line(line_at(text, nul)),
                     "this is binary data, or UTF-16 with no byte-order mark",
                     "save it as UTF-8 text, or pack it with gzip or zstd");
  }
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    if (rest.starts_with("\r\n") || rest.starts_with("\r\r\n")) continue;
    if ((kept == 0 || text[kept - 1] == '\n') && rest.starts_with(kJoinedMark)) {
      at += kJoinedMark.size() - 1;
    } else {
      text[kept++] = text[at] == '\r' ? '\n' : text[at];
    }
  }
  text.resize(kept);
  return text;
}

void refuse_known_typo(std::string_view text, const Origin& place) {
  for (int number = 1; number <= place.line && !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (number < place.line - 1 || trimmed(line).starts_with('#')) continue;
    for (const YamlTypo& typo : kYamlTypos) {
      if (typo.shows_in(line)) throw InputError(place.at_line(number), typo.fault, typo.remedy);
    }
  }
}

void check_plain_key(std::string_view key, bool alone, const Origin& place) {
  if (has_false_space(key)) throw InputError(place, kFalseSpace.fault, kFalseSpace.remedy);
  if (!alone || key.empty()) return;
  if (holds(key, ":"))
    throw InputError(place, in_quotes(name_part(key)) + " has no space after its colon",
                     kNoSpace.remedy);
  if (std::isdigit(static_cast<unsigned char>(key.front())) != 0) {
    const std::string comma =
        Quantity::parse(key) ? "the comma before " + in_quotes(key) : "a comma";
    throw InputError(place, comma + " cuts a number in two",
                     "write decimals with a point, and thousands with nothing");
  }
}

}  // namespace muster
