#pragma once

#include <string>
#include <vector>

namespace muster {

// Where both have a key, `changes` wins.
template <typename Map>
void merge_into(Map& target, const Map& changes) {
  for (const auto& [key, value] : changes) target[key] = value;
}

template <typename Item>
void append_to(std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

// The keys of a map, or the first halves of a table of pairs.
template <typename Pairs>
[[nodiscard]] std::vector<std::string> keys_of(const Pairs& pairs) {
  std::vector<std::string> keys;
  keys.reserve(std::size(pairs));
  for (const auto& [key, value] : pairs) keys.emplace_back(key);
  return keys;
}

}  // namespace muster
