#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "base/maps.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "document/value.hpp"
#include "models/kube/selector.hpp"

// Each reader throws an InputError that names the key, the value and what is expected.
namespace muster {

[[nodiscard]] std::string as_text(const Value& value);
// Not empty.
[[nodiscard]] std::string as_name(const Value& value);
// A list of names, or one alone.
[[nodiscard]] std::vector<std::string> as_names(const Value& value);
[[nodiscard]] bool as_flag(const Value& value);
[[nodiscard]] int as_integer(const Value& value, int least = std::numeric_limits<int>::min(),
                             int most = std::numeric_limits<int>::max());
// Not negative.
[[nodiscard]] double as_number(const Value& value);
[[nodiscard]] Millis as_duration(const Value& value);
[[nodiscard]] Millis as_positive_duration(const Value& value);
// Kubernetes' whole seconds. A negative count means at once.
[[nodiscard]] Millis as_seconds(const Value& value);
[[nodiscard]] Millis as_timestamp(const Value& value);
[[nodiscard]] Quantity as_quantity(const Value& value);
[[nodiscard]] ResourceList as_resources(const Value& value);
[[nodiscard]] Labels as_labels(const Value& value);

// The second of the pair in `choices` whose first is the value's text.
template <typename Choices>
[[nodiscard]] auto as_choice(const Value& value, const Choices& choices) {
  for (const auto& [name, meaning] : choices) {
    if (name == as_text(value)) return meaning;
  }
  value.refuse("which is not known", suggestion(value.text, keys_of(choices)));
}

template <typename Read>
[[nodiscard]] auto as_list_of(const Value& value, Read read) {
  std::vector<decltype(read(value))> list;
  for (const Value& item : value.list()) list.push_back(read(item));
  return list;
}

// Leaves `target` alone if `map` lacks the key.
template <typename Target, typename Read>
void read_if_given(const Value& map, std::string_view key, Target& target, Read read) {
  if (const Value* value = map.find(key)) target = read(*value);
}

// A reader of whole numbers within bounds, for read_if_given.
[[nodiscard]] inline auto integer_in(int least, int most = std::numeric_limits<int>::max()) {
  return [=](const Value& value) { return as_integer(value, least, most); };
}

inline const auto any_integer = [](const Value& value) { return as_integer(value); };

}  // namespace muster
