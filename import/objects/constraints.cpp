#include "import/objects/constraints.hpp"

#include <array>

#include "document/scalars.hpp"

namespace muster {
namespace {

using Operator = Requirement::Operator;

constexpr auto kEffects = std::to_array<std::pair<std::string_view, TaintEffect>>({
    {"NoSchedule", TaintEffect::kNoSchedule},
    {"PreferNoSchedule", TaintEffect::kPreferNoSchedule},
    {"NoExecute", TaintEffect::kNoExecute},
});

constexpr auto kOperators = std::to_array<std::pair<std::string_view, Operator>>({
    {"In", Operator::kIn},
    {"NotIn", Operator::kNotIn},
    {"Exists", Operator::kExists},
    {"DoesNotExist", Operator::kDoesNotExist},
    {"Gt", Operator::kGt},
    {"Lt", Operator::kLt},
});

constexpr auto kComparesValue =
    std::to_array<std::pair<std::string_view, bool>>({{"Equal", true}, {"Exists", false}});

Taint as_taint(const Value& value) {
  value.allow_only({"key", "value", "effect", "timeAdded"});
  return taint_in(value);
}

Requirement as_field_requirement(const Value& value) {
  Requirement requirement = as_requirement(value);
  if (requirement.key != "metadata.name")
    value["key"].refuse("which is no node field", "use metadata.name");
  return requirement;
}

NodeSelectorTerm as_term(const Value& value) {
  value.allow_only({"matchExpressions", "matchFields"});
  return {as_list_of(value["matchExpressions"], as_requirement),
          as_list_of(value["matchFields"], as_field_requirement)};
}

PreferredTerm as_preferred_term(const Value& value) {
  value.allow_only({"weight", "preference"});
  return {as_integer(value.require("weight"), 1, 100), as_term(value["preference"])};
}

}  // namespace

Taint taint_in(const Value& value) {
  return {as_name(value.require("key")), as_text(value["value"]),
          as_choice(value.require("effect"), kEffects)};
}

std::vector<Taint> as_taints(const Value& list) { return as_list_of(list, as_taint); }

Toleration as_toleration(const Value& value) {
  value.allow_only({"key", "operator", "value", "effect", "tolerationSeconds"});
  Toleration toleration{.key = as_text(value["key"]),
                        .omits_operator = as_text(value["operator"]).empty()};
  if (toleration.omits_operator || as_choice(value["operator"], kComparesValue)) {
    toleration.value = as_text(value["value"]);
    if (toleration.key.empty()) {
      throw InputError(value.origin, "this toleration has no key",
                       "add the key of the taint that it is meant for");
    }
  } else if (!as_text(value["value"]).empty()) {
    value["value"].refuse("but the operator is Exists", "remove the value, or use Equal");
  }
  if (!as_text(value["effect"]).empty()) toleration.effect = as_choice(value["effect"], kEffects);
  if (const Value* seconds = value.find("tolerationSeconds")) {
    if (toleration.effect != TaintEffect::kNoExecute) {
      seconds->refuse("but the effect is not NoExecute", "add effect: NoExecute");
    }
    toleration.stay = as_seconds(*seconds);
  }
  return toleration;
}

std::vector<Toleration> as_tolerations(const Value& list) {
  return as_list_of(list, as_toleration);
}

Requirement as_requirement(const Value& value) {
  value.allow_only({"key", "operator", "values"});
  const Value& op = value.require("operator");
  Requirement requirement{as_name(value.require("key")), as_choice(op, kOperators),
                          as_list_of(value["values"], as_text)};
  const std::size_t count = requirement.values.size();
  if (requirement.op == Operator::kIn || requirement.op == Operator::kNotIn) {
    if (count == 0) op.refuse("but there are no values", "list at least one");
  } else if (requirement.op == Operator::kGt || requirement.op == Operator::kLt) {
    if (count != 1) op.refuse("which compares with one number", "list exactly one value");
  } else if (count > 0) {
    op.refuse("which takes no values", "remove them, or use In or NotIn");
  }
  return requirement;
}

std::vector<NodeSelectorTerm> as_node_selector_terms(const Value& value) {
  value.allow_only({"nodeSelectorTerms"});
  std::vector<NodeSelectorTerm> terms = as_list_of(value["nodeSelectorTerms"], as_term);
  if (terms.empty()) value.refuse("with no nodeSelectorTerms", "add at least one");
  return terms;
}

NodeAffinity as_node_affinity(const Value& value) {
  value.allow_only({kRequiredTerms, kPreferredTerms});
  NodeAffinity affinity{.preferred = as_list_of(value[kPreferredTerms], as_preferred_term)};
  if (const Value* required = value.find(kRequiredTerms))
    affinity.required = as_node_selector_terms(*required);
  return affinity;
}

}  // namespace muster
