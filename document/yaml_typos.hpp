#pragma once

#include <string>
#include <string_view>

#include "document/value.hpp"

// What typing, pasting and joining files do to YAML. Each check throws an InputError that names the
// cause.
namespace muster {

// Without the byte-order marks of joined files, and with line ends that yaml-cpp knows.
[[nodiscard]] std::string tidied_yaml(std::string text, const Origin& file);

// For a syntax error at `place`: looks for a well-known cause on that line and the one before.
void refuse_known_typo(std::string_view text, const Origin& place);

// For a key that is not in quotes. `alone`: it stands between braces with no value.
void check_plain_key(std::string_view key, bool alone, const Origin& place);

}  // namespace muster
