#pragma once

#include <streambuf>

namespace muster {

// Follows the convention of no-color.org, and is false for a dumb terminal.
[[nodiscard]] bool terminal_wants_colour();

// Passes text on, with the label of each warning in colour.
class WarningColourer final : public std::streambuf {
 public:
  explicit WarningColourer(std::streambuf& terminal) : terminal_(&terminal) {}

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;
  int_type overflow(int_type letter) override;
  int sync() override { return terminal_->pubsync(); }

  std::streambuf* terminal_;
};

}  // namespace muster
