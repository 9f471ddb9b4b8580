#include "report/text/escaping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "report/text/json.hpp"

namespace muster {
namespace {

using Replacements = std::initializer_list<std::pair<char, std::string_view>>;

std::string with_replacements(std::string_view text, Replacements replacements) {
  std::string result;
  for (const char letter : text) {
    const auto* found = std::ranges::find(replacements, letter, &Replacements::value_type::first);
    result += found == replacements.end() ? std::string_view(&letter, 1) : found->second;
  }
  return result;
}

// The code point of a bidirectional control (U+202A to U+202E, U+2066 to U+2069) at the start of
// `text`, or else 0. These can reverse the text that follows a name.
int reordering_mark_at(std::string_view text) {
  if (text.size() < 3 || text[0] != '\xE2') return 0;
  const int code = 0x2000 | (text[1] & 0x3F) << 6 | (text[2] & 0x3F);
  return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ? code : 0;
}

}  // namespace

std::string for_terminal(std::string_view text) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    // U+0080 to U+009F are controls too.
    const bool wide_control = byte == 0xC2 && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
    if (wide_control) byte = static_cast<unsigned char>(text[++i]);
    if (wide_control || byte < 0x20 || byte == 0x7F) {
      safe += fmt::format("\\x{:02x}", byte);
    } else if (const int mark = reordering_mark_at(text.substr(i)); mark != 0) {
      safe += fmt::format("\\u{:04x}", mark);
      i += 2;
    } else {
      safe += text[i];
    }
  }
  return safe;
}

std::string for_csv(std::string_view text) {
  std::string cell(text);
  if (cell.find_first_of("=+-@\t\r") == 0) cell.insert(0, "'");
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string for_json(std::string_view text) { return dump(Json(text), kOneLine); }

std::string for_html(std::string_view text) {
  return with_replacements(for_terminal(text),
                           {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

std::string for_script(std::string_view json) {
  return with_replacements(json, {{'<', "\\u003c"}});
}

std::string for_markdown(std::string_view text) {
  std::string safe;
  for (const char letter : for_terminal(text)) {
    if (std::string_view("\\`*_[]|#~$").find(letter) != std::string_view::npos) safe += '\\';
    safe += letter;
  }
  if (safe.starts_with("- ") || safe.starts_with("+ ")) safe.insert(0, "\\");
  return with_replacements(safe, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'@', "@&#8203;"}});
}

std::string for_shell(std::string_view text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("%+,-./:=@_").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return "'" + with_replacements(text, {{'\'', "'\\''"}}) + "'";
}

}  // namespace muster
