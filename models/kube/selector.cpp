#include "models/kube/selector.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace muster {

bool has_labels(const Labels& labels, const Labels& wanted) {
  return std::ranges::includes(labels, wanted);
}

bool Requirement::accepts(const std::string* value) const {
  if (value == nullptr) return op == Operator::kNotIn || op == Operator::kDoesNotExist;
  switch (op) {
    case Operator::kIn:
    case Operator::kNotIn:
      return (std::ranges::find(values, *value) != values.end()) == (op == Operator::kIn);
    case Operator::kExists:
      return true;
    case Operator::kDoesNotExist:
      return false;
    case Operator::kGt:
    case Operator::kLt:
      break;
  }
  const auto number = parse_integer(*value);
  const auto bound = values.size() == 1 ? parse_integer(values.front()) : std::nullopt;
  return number && bound && (op == Operator::kGt ? *number > *bound : *number < *bound);
}

bool Requirement::matches(const Labels& labels) const {
  const auto found = labels.find(key);
  return accepts(found == labels.end() ? nullptr : &found->second);
}

std::string_view name_of(Requirement::Operator op) {
  constexpr std::array<std::string_view, 6> kNames = {"In",           "NotIn", "Exists",
                                                      "DoesNotExist", "Gt",    "Lt"};
  return kNames.at(static_cast<std::size_t>(op));
}

std::string Requirement::text() const {
  const std::string test = key + " " + std::string(name_of(op));
  return values.empty() ? test : test + " (" + joined(values, ", ") + ")";
}

std::string NodeSelectorTerm::text() const {
  std::vector<std::string> parts;
  for (const auto* list : {&expressions, &fields}) {
    for (const Requirement& each : *list) parts.push_back(each.text());
  }
  return joined(parts, " and ");
}

bool LabelSelector::matches(const Labels& labels) const {
  return given &&
         std::ranges::all_of(requirements, [&](const auto& each) { return each.matches(labels); });
}

bool NodeSelectorTerm::matches(const std::string& node_name, const Labels& labels) const {
  if (expressions.empty() && fields.empty()) return false;
  return std::ranges::all_of(expressions, [&](const auto& each) { return each.matches(labels); }) &&
         std::ranges::all_of(fields, [&](const auto& each) { return each.accepts(&node_name); });
}

bool NodeAffinity::allows(const std::string& node_name, const Labels& labels) const {
  return required.empty() || std::ranges::any_of(required, [&](const auto& term) {
           return term.matches(node_name, labels);
         });
}

int NodeAffinity::preferred_weight(const std::string& node_name, const Labels& labels) const {
  int sum = 0;
  for (const auto& [weight, term] : preferred) sum += term.matches(node_name, labels) ? weight : 0;
  return sum;
}

}  // namespace muster
