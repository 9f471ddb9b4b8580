#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/distribution.hpp"
#include "base/quantity.hpp"
#include "models/kube/selector.hpp"

namespace muster {

// A node of a scenario that muster writes for the user to edit: a tree with comments.
struct YamlNode {
  // A word may be printed as a number or a boolean; text always stays text.
  enum class Kind : std::uint8_t { kWord, kText, kList, kMap };

  Kind kind = Kind::kMap;
  // Its key in a map.
  std::string key;
  std::string scalar;
  std::vector<YamlNode> items;
  // Comments that are printed above the node. A guess marks a value for which there is little
  // evidence, and says what it rests on.
  std::string remark;
  std::string guess;
  // In YAML, lists with one anchor are written out only once.
  std::string anchor;

  static YamlNode word(std::string word) {
    return {.kind = Kind::kWord, .scalar = std::move(word)};
  }
  static YamlNode text(std::string text) {
    return {.kind = Kind::kText, .scalar = std::move(text)};
  }
  static YamlNode number(std::int64_t number) { return word(std::to_string(number)); }
  // To so many significant digits.
  static YamlNode number(double number, int digits);
  static YamlNode list(std::vector<YamlNode> items = {}) {
    return {.kind = Kind::kList, .items = std::move(items)};
  }
  // A map of one entry.
  static YamlNode map(std::string key, YamlNode value);
  // The start of a Kubernetes object.
  static YamlNode object(const std::string& version, const std::string& kind,
                         const std::string& name);
  static YamlNode of(const Labels& labels);
  // Leaves out the resources whose amount is zero.
  static YamlNode of(const ResourceList& resources);
  static YamlNode of(const Distribution& distribution);
  // "12/h", or by the day if it is less than one an hour.
  static YamlNode rate(double per_hour);

  [[nodiscard]] bool is_scalar() const { return kind < Kind::kList; }

  // Each returns the entry, which stays valid until the next is added.
  YamlNode& add(std::string name, YamlNode value);
  YamlNode& add(std::string name, std::string word) {
    return add(std::move(name), YamlNode::word(std::move(word)));
  }
  // Adds an empty map if there is no such entry.
  YamlNode& at(std::string_view name);
  void add_unless_empty(std::string name, YamlNode value);

  // An empty map if there is no such entry.
  [[nodiscard]] const YamlNode& operator[](std::string_view name) const;
};

// Adds a sentence to a comment.
void add_sentence(std::string& comment, std::string_view sentence);

}  // namespace muster
