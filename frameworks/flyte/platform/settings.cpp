#include "frameworks/flyte/platform/settings.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace muster {

const Value& flyte_setting(const Value& section, std::string_view key) {
  const std::string wanted = lower_case(key);
  for (const Value& entry : section.map()) {
    if (lower_case(entry.key) == wanted) return entry;
  }
  return section[key];
}

void merge_flyte_settings(Value& lower, const Value& upper) {
  if (lower.is_map() && upper.kind == Value::Kind::kNull) return;
  if (!lower.is_map() || !upper.is_map()) {
    lower = upper;
    return;
  }
  lower.origin = upper.origin;
  for (const Value& entry : upper.items) {
    const auto same = std::ranges::find_if(lower.items, [&](const Value& each) {
      return lower_case(each.key) == lower_case(entry.key);
    });
    if (same == lower.items.end()) {
      lower.items.push_back(entry);
    } else {
      merge_flyte_settings(*same, entry);
    }
  }
}

std::vector<std::string> keys_seen_by_flyte(const Value& setting, const Value& entry) {
  const std::string lowered = lower_case(entry.key);
  if (!setting.is_map() || lowered == entry.key) return {entry.key};
  if (entry.key.find('.') == std::string::npos) return {lowered};
  return {entry.key, lowered};
}

}  // namespace muster
