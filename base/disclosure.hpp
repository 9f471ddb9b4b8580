#pragma once

#include <string>
#include <string_view>

// Limits how much of the user's text results and messages repeat. Those end up in CI logs and pull
// requests, and the inputs can hold credentials.
namespace muster {

// Stands for a value that is not shown.
inline constexpr std::string_view kRedacted = "<redacted>";

// For text that should be a key, a path or a flag, and may have a value joined to it. It is cut
// after the first character that no name has: "token:abc" gives "token:...".
[[nodiscard]] std::string name_part(std::string_view text);

// A URL loses its user, password and query. Other text stays as it is.
[[nodiscard]] std::string without_credentials(std::string_view text);

// For a value that is refused, and may have swallowed the next setting: "4,token=abc" gives
// "4,token=...". A URL loses its credentials.
[[nodiscard]] std::string value_part(std::string_view text);

}  // namespace muster
