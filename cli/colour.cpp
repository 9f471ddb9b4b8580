#include "cli/colour.hpp"

#include <cstdlib>
#include <string>
#include <string_view>

namespace muster {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

bool terminal_wants_colour() {
  return environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

// Warnings are written as whole lines.
std::streamsize WarningColourer::xsputn(const char* bytes, std::streamsize count) {
  constexpr std::string_view kLabel = "\nwarning:";
  std::string text = "\n" + std::string(bytes, count);
  for (auto at = text.find(kLabel); at != std::string::npos; at = text.find(kLabel, at + 1))
    text.replace(at, kLabel.size(), "\n\x1b[1;33mwarning:\x1b[0m");
  terminal_->sputn(text.data() + 1, std::ssize(text) - 1);
  return count;
}

WarningColourer::int_type WarningColourer::overflow(int_type letter) {
  return terminal_->sputc(traits_type::to_char_type(letter));
}

}  // namespace muster
