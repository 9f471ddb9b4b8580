#pragma once

#include <string>
#include <string_view>

// Escaping that keeps names from the user's input inert in each output format.
namespace muster {

// Control characters become visible escapes, so that none can drive a terminal.
[[nodiscard]] std::string for_terminal(std::string_view text);

// A CSV cell that no spreadsheet takes for a formula: one that could be gets a leading apostrophe.
[[nodiscard]] std::string for_csv(std::string_view text);

// A JSON string, with its quotation marks.
[[nodiscard]] std::string for_json(std::string_view text);

// For the text of an element or of a quoted attribute.
[[nodiscard]] std::string for_html(std::string_view text);

// JSON that cannot end the <script> which holds it.
[[nodiscard]] std::string for_script(std::string_view json);

// The result is on one line, so it suits a table's cell, and triggers no @-mention on GitHub.
[[nodiscard]] std::string for_markdown(std::string_view text);

// One word for a POSIX shell, quoted only if it needs to be.
[[nodiscard]] std::string for_shell(std::string_view text);

}  // namespace muster
