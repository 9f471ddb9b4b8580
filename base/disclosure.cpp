#include "base/disclosure.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace muster {
namespace {

// `text` up to and including the character at `last`, with "..." in place of any rest.
std::string cut_after(std::string_view text, std::size_t last) {
  if (last == std::string_view::npos || last + 1 >= text.size()) return std::string(text);
  return std::string(text.substr(0, last + 1)) + "...";
}

}  // namespace

std::string name_part(std::string_view text) {
  const auto is_in_names = [](char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return byte >= 0x80 || std::isalnum(byte) != 0 ||
           std::string_view("-_./*[]\"'").find(letter) != std::string_view::npos;
  };
  return cut_after(text, std::ranges::find_if_not(text, is_in_names) - text.begin());
}

std::string without_credentials(std::string_view text) {
  constexpr std::string_view kAfterScheme = "://";
  const std::size_t scheme = text.find(kAfterScheme);
  if (scheme == std::string_view::npos) return std::string(text);
  std::string shown(text.substr(0, scheme + kAfterScheme.size()));
  text.remove_prefix(shown.size());
  // A password may hold any of the characters that end a host's name.
  if (const std::size_t user_end = text.rfind('@'); user_end != std::string_view::npos) {
    shown += "...";
    text.remove_prefix(user_end);
  }
  return shown + cut_after(text, text.find_first_of("?;"));
}

std::string value_part(std::string_view text) {
  const std::string shown = without_credentials(text);
  return cut_after(shown, shown.find('='));
}

}  // namespace muster
