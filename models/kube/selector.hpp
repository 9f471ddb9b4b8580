#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muster {

using Labels = std::map<std::string, std::string, std::less<>>;

inline constexpr std::string_view kHostnameLabel = "kubernetes.io/hostname";

// Whether `labels` has every pair of `wanted`.
[[nodiscard]] bool has_labels(const Labels& labels, const Labels& wanted);

struct Requirement {
  enum class Operator : std::uint8_t { kIn, kNotIn, kExists, kDoesNotExist, kGt, kLt };

  std::string key;
  Operator op = Operator::kIn;
  std::vector<std::string> values;

  // `value` is null where the key is absent.
  [[nodiscard]] bool accepts(const std::string* value) const;
  [[nodiscard]] bool matches(const Labels& labels) const;
  // "zone In (a, b)".
  [[nodiscard]] std::string text() const;
  auto operator<=>(const Requirement&) const = default;
};

[[nodiscard]] std::string_view name_of(Requirement::Operator op);

struct LabelSelector {
  // One that was not given selects nothing. One with no requirements selects everything.
  bool given = false;
  std::vector<Requirement> requirements;
  // How many of them, at the end, were written as matchLabels.
  std::size_t from_labels = 0;

  [[nodiscard]] bool matches(const Labels& labels) const;
  auto operator<=>(const LabelSelector&) const = default;
};

struct NodeSelectorTerm {
  std::vector<Requirement> expressions;
  // Requirements on `metadata.name`, the only field that Kubernetes allows.
  std::vector<Requirement> fields;

  // An empty term matches nothing.
  [[nodiscard]] bool matches(const std::string& node_name, const Labels& labels) const;
  [[nodiscard]] std::string text() const;
  auto operator<=>(const NodeSelectorTerm&) const = default;
};

struct PreferredTerm {
  int weight = 0;
  NodeSelectorTerm term;

  auto operator<=>(const PreferredTerm&) const = default;
};

struct NodeAffinity {
  // Any one must match. With none, every node is allowed.
  std::vector<NodeSelectorTerm> required;
  std::vector<PreferredTerm> preferred;

  [[nodiscard]] bool allows(const std::string& node_name, const Labels& labels) const;
  // The summed weights of the preferred terms that match.
  [[nodiscard]] int preferred_weight(const std::string& node_name, const Labels& labels) const;
  auto operator<=>(const NodeAffinity&) const = default;
};

}  // namespace muster
