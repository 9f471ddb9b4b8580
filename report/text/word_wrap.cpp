#include "report/text/word_wrap.hpp"

#include <algorithm>

namespace muster {

std::string wrap_words(std::string_view text, std::size_t width, std::string_view margin,
                       LongWord long_word) {
  const std::size_t room = width - std::min(width, margin.size());
  std::string lines;
  while (text.size() > room) {
    std::size_t space = text.rfind(' ', room);
    if (space == std::string_view::npos && long_word == LongWord::kGetsOwnLine)
      space = text.find(' ');
    if (space == std::string_view::npos) break;
    lines.append(margin).append(text.substr(0, space)).append("\n");
    text.remove_prefix(space + 1);
  }
  return lines.append(margin).append(text).append("\n");
}

}  // namespace muster
