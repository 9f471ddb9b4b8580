#include "document/scalars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"

namespace muster {
namespace {

// Word processors and chat programs put these in place of " and '.
bool is_in_curly_quotes(std::string_view text) {
  return (text.starts_with("\u201C") && text.ends_with("\u201D")) ||
         (text.starts_with("\u2018") && text.ends_with("\u2019"));
}

}  // namespace

std::string as_text(const Value& value) {
  if (value.is_list() || value.is_map()) value.refuse("but should be text", "give one value");
  // The value is not repeated, as it may be that of any setting, and so a credential.
  if (!value.quoted && is_in_curly_quotes(value.text)) {
    throw InputError(value.origin,
                     value.key + " is in curly quotation marks, which would be part of it",
                     "use straight ones");
  }
  return value.text;
}

std::string as_name(const Value& value) {
  std::string name(trimmed(as_text(value)));
  if (name.empty()) value.refuse("but should be a name", "give one");
  return name;
}

std::vector<std::string> as_names(const Value& value) {
  std::vector<std::string> names;
  for (const Value* each : one_or_more(value)) names.push_back(as_name(*each));
  return names;
}

bool as_flag(const Value& value) {
  const std::string word = lower_case(as_text(value));
  // Kubernetes reads YAML 1.1, which has these too.
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  value.refuse("which is no boolean", "use true or false");
}

int as_integer(const Value& value, int least, int most) {
  const auto number = parse_number(trimmed(as_text(value)));
  if (!number || *number != std::floor(*number)) {
    value.refuse("which is no whole number", "write it in digits, such as 4");
  }
  if (*number < least) value.refuse("which is too small", fmt::format("use at least {}", least));
  if (*number > most) value.refuse("which is too large", fmt::format("use at most {}", most));
  return static_cast<int>(*number);
}

double as_number(const Value& value) {
  const auto number = parse_number(trimmed(as_text(value)));
  if (!number || *number < 0 || *number > 1e30) {
    value.refuse("which is no number from 0 up", "write it like 2 or 0.29");
  }
  return *number;
}

Millis as_duration(const Value& value) {
  const std::string text = as_text(value);
  if (const auto duration = parse_duration(text)) return *duration;
  if (const auto number = parse_number(text); number && *number >= 0) {
    if (*number == 0) return 0;
    value.refuse("which has no unit", fmt::format("write {0}s, {0}m or {0}h", text));
  }
  value.refuse(fmt::format("which is no duration of up to {} years", limits::kYears),
               "write it like 90s, 20m, 1h30m or 7d");
}

Millis as_positive_duration(const Value& value) {
  const Millis duration = as_duration(value);
  if (duration == 0) value.refuse("but must be longer than nothing", "use at least 1ms");
  return duration;
}

Millis as_seconds(const Value& value) {
  const auto seconds = parse_number(trimmed(as_text(value)));
  if (!seconds || *seconds != std::floor(*seconds))
    value.refuse("which is no whole number of seconds", "write it like 30");
  return static_cast<Millis>(std::clamp(*seconds, 0.0, to_seconds(kLongestDuration))) * kSecond;
}

Millis as_timestamp(const Value& value) {
  const auto time = parse_timestamp(as_text(value));
  if (!time || *time < 0)
    value.refuse("which is no date since 1970", "write it like 2026-03-02T09:00:00Z");
  return *time;
}

Quantity as_quantity(const Value& value) {
  const auto quantity = Quantity::parse(as_text(value));
  if (!quantity) value.refuse("which is no Kubernetes quantity", "write it like 2, 500m or 16Gi");
  return *quantity;
}

ResourceList as_resources(const Value& value) {
  ResourceList list;
  for (const Value& entry : value.map()) {
    if (entry.kind != Value::Kind::kNull) list[entry.key] = as_quantity(entry);
  }
  return list;
}

Labels as_labels(const Value& value) {
  Labels labels;
  for (const Value& entry : value.map()) {
    // An annotation may be any prose.
    labels[entry.key] =
        value.key == "annotations" && entry.is_scalar() ? entry.text : as_text(entry);
  }
  return labels;
}

}  // namespace muster
