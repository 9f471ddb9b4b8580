#pragma once

#include <streambuf>

namespace muster {

// By the convention of no-color.org, and unless the terminal is dumb.
[[nodiscard]] bool terminal_wants_colour();

// Passes text on, with the label of each warning in colour.
class WarningTint final : public std::streambuf {
 public:
  explicit WarningTint(std::streambuf& terminal) : terminal_(&terminal) {}

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;
  int_type overflow(int_type letter) override;
  int sync() override { return terminal_->pubsync(); }

  std::streambuf* terminal_;
};

}  // namespace muster
