#pragma once

#include <string>
#include <string_view>

// Users' names stay text wherever they are shown.
namespace muster {

// Control characters become visible escapes, so that none can drive a terminal.
[[nodiscard]] std::string for_terminal(std::string_view text);

// A CSV cell that no spreadsheet takes for a formula: one that could be gets a leading apostrophe.
[[nodiscard]] std::string for_csv(std::string_view text);

// With its quotation marks.
[[nodiscard]] std::string for_json(std::string_view text);

}  // namespace muster
