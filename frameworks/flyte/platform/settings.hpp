#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document/value.hpp"

// Trees of settings, under the rules of Viper, the library with which Flyte reads them.
namespace muster {

// The entry with that key in any case, or a null.
[[nodiscard]] const Value& flyte_setting(const Value& section, std::string_view key);

// Merges maps key by key, and replaces anything else. Helm treats values files in the same way.
void merge_flyte_settings(Value& lower, const Value& upper);

// The keys that Flyte sees for one entry of `setting`, which has keys of the user's choosing. A
// list of maps keeps its keys. In a plain map a key is lower-cased, and one with a dot is then
// there in both spellings.
[[nodiscard]] std::vector<std::string> keys_seen_by_flyte(const Value& setting, const Value& entry);

}  // namespace muster
