#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/distribution.hpp"
#include "models/quantity.hpp"
#include "models/selector.hpp"

namespace muster {

// A piece of a scenario that muster writes for the user to edit: a tree with comments.
struct Draft {
  // A word may be printed as a number or a boolean; text always stays text.
  enum class Kind : std::uint8_t { kWord, kText, kList, kMap };

  Kind kind = Kind::kMap;
  // Its key in a map.
  std::string key;
  std::string scalar;
  std::vector<Draft> items;
  // Both are printed above it. A guess says what the value rests on, for want of evidence.
  std::string remark;
  std::string guess;
  // In YAML, lists with one anchor are written out only once.
  std::string anchor;

  static Draft word(std::string word) { return {.kind = Kind::kWord, .scalar = std::move(word)}; }
  static Draft text(std::string text) { return {.kind = Kind::kText, .scalar = std::move(text)}; }
  static Draft number(std::int64_t number) { return word(std::to_string(number)); }
  // To so many significant digits.
  static Draft number(double number, int digits);
  static Draft list(std::vector<Draft> items = {}) {
    return {.kind = Kind::kList, .items = std::move(items)};
  }
  // A map of one entry.
  static Draft map(std::string key, Draft value);
  // The start of a Kubernetes object.
  static Draft object(const std::string& version, const std::string& kind, const std::string& name);
  static Draft of(const Labels& labels);
  // Without those that are zero.
  static Draft of(const ResourceList& resources);
  static Draft of(const Distribution& distribution);
  // "12/h", or by the day if it is less than one an hour.
  static Draft rate(double per_hour);

  [[nodiscard]] bool is_scalar() const { return kind < Kind::kList; }

  // Each returns the entry, which stays valid until the next is added.
  Draft& add(std::string name, Draft value);
  Draft& add(std::string name, std::string word) {
    return add(std::move(name), Draft::word(std::move(word)));
  }
  // Adds an empty map if there is no such entry.
  Draft& at(std::string_view name);
  void add_unless_empty(std::string name, Draft value);

  // An empty map if there is no such entry.
  [[nodiscard]] const Draft& operator[](std::string_view name) const;
};

// Adds a sentence to a comment.
void add_sentence(std::string& comment, std::string_view sentence);

}  // namespace muster
