#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace muster {

// What wrap_words does at a word that is longer than a line.
enum class LongWord : std::uint8_t { kGetsOwnLine, kEndsWrapping };

// Breaks `text` at spaces into lines of at most `width` bytes. Each line begins with `margin`,
// which counts towards the width, and ends with a newline.
[[nodiscard]] std::string wrap_words(std::string_view text, std::size_t width,
                                     std::string_view margin, LongWord long_word);

}  // namespace muster
