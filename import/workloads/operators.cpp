#include "import/workloads/operators.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include "base/disclosure.hpp"
#include "base/text.hpp"
#include "import/workloads/framework.hpp"
#include "import/workloads/framework_lookup.hpp"

namespace muster {
namespace {

// Null if the path leads nowhere. Objects of any shape come here, so it does not throw.
template <typename Node>
Node* value_below(Node& root, std::string_view path) {
  Node* value = &root;
  for (const std::string_view key : words(path)) {
    const auto found = std::ranges::find(value->items, key, &Value::key);
    if (!value->is_map() || found == value->items.end()) return nullptr;
    value = &*found;
  }
  return value;
}

constexpr std::string_view kPathToContainers = "spec template spec containers";

bool lists_flag(std::string_view flags, std::string_view name) {
  return std::ranges::count(words(flags), name) > 0;
}

// Go's flags take one dash or two, and a value after = or as the next argument.
OperatorFlags flags_of_container(const Value& container, const OperatorKind& kind) {
  std::vector<const Value*> arguments;
  for (const char* key : {"command", "args"}) {
    const Value* list = value_below(container, key);
    if (list == nullptr) continue;
    for (const Value& each : list->items) arguments.push_back(&each);
  }
  OperatorFlags flags{.kind = Value::Kind::kMap, .origin = container.origin};
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string& text = arguments[index]->text;
    const std::size_t start = text.find_first_not_of('-');
    if (start != 1 && start != 2) continue;
    const std::size_t equals = text.find('=');
    const std::string name = text.substr(start, equals - start);
    if (!lists_flag(kind.own_flags, name) && !lists_flag(kind.common_flags, name) &&
        !lists_flag(kind.namespace_flags, name))
      continue;
    std::string value = name.starts_with("enable-") ? "true" : "";
    if (equals != std::string::npos) {
      value = text.substr(equals + 1);
    } else if (value.empty() && index + 1 < arguments.size()) {
      value = arguments[index + 1]->text;
    }
    // The Helm charts write an empty list as "".
    std::erase(value, '"');
    std::erase_if(flags.items, [&](const Value& earlier) { return earlier.key == name; });
    flags.items.push_back(Value::scalar(arguments[index]->origin, name, std::move(value)));
  }
  return flags;
}

bool is_operator_container(const Value& object, const Value& container, const OperatorKind& kind,
                           const OperatorFlags& flags) {
  const auto has_one_of = [&](std::string_view names) {
    return std::ranges::any_of(flags.items,
                               [&](const Value& flag) { return lists_flag(names, flag.key); });
  };
  const auto has_its_name = [&](const Value* name) {
    return name != nullptr && name->text.find(kind.name) != std::string::npos &&
           name->text.find("webhook") == std::string::npos;
  };
  if (has_one_of(kind.own_flags)) return true;
  const bool is_named = has_its_name(value_below(object, "metadata name")) ||
                        has_its_name(value_below(container, "name"));
  return is_named && (has_one_of(kind.common_flags) ||
                      (value_below(object, "metadata uid") == nullptr &&
                       value_below(object, kPathToContainers)->items.size() == 1));
}

struct FoundOperator {
  const OperatorKind* kind;
  std::size_t container;
  OperatorFlags flags;
};

// The items of a DeploymentList have no kind.
std::optional<FoundOperator> operator_in(const Value& object) {
  const Value* kind = value_below(object, "kind");
  if (kind != nullptr && kind->text != "Deployment") return std::nullopt;
  const Value* containers = value_below(object, kPathToContainers);
  if (containers == nullptr) return std::nullopt;
  for (std::size_t index = 0; index < containers->items.size(); ++index) {
    const Value& container = containers->items[index];
    for (const Framework* framework : frameworks()) {
      for (const OperatorKind& each : framework->inputs.operators) {
        OperatorFlags flags = flags_of_container(container, each);
        if (is_operator_container(object, container, each, flags))
          return FoundOperator{&each, index, std::move(flags)};
      }
    }
  }
  return std::nullopt;
}

bool watches(const OperatorKind& kind, const OperatorFlags& flags, std::string_view name_space) {
  return std::ranges::all_of(words(kind.namespace_flags), [&](std::string_view flag) {
    const std::string& listed = flags[flag].text;
    // A variable, which a snapshot redacts, could name any namespace.
    return listed.empty() || listed == kRedacted || listed.starts_with('$') ||
           std::ranges::count(split(listed, ','), name_space) > 0;
  });
}

// The values that are read are switches, numbers, and the names of schedulers and namespaces.
bool is_list_of_names(std::string_view text) {
  return lower_case(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.,-") ==
         std::string::npos;
}

}  // namespace

Operators::Operators(std::span<const Value> objects) {
  for (const Value& object : objects) {
    if (auto found = operator_in(object)) found_.emplace_back(found->kind, std::move(found->flags));
    index(object);
  }
}

void Operators::index(const Value& object) {
  const Value* kind = value_below(object, "kind");
  if (kind == nullptr) return;
  if (const ReferencedKind* referenced = find_referenced_kind(kind->text)) {
    const ObjectName name = name_of_object(object);
    if (name.group.empty() || name.group == referenced->group)
      named_[{name.kind, referenced->is_namespaced ? name.name_space : "", name.name}] = &object;
  } else if (find_job_kind({.kind = kind->text}) != nullptr) {
    const ObjectName name = name_of_object(object);
    if (is_referring_kind(name.kind)) named_[{name.kind, name.name_space, name.name}] = &object;
    const Value* owners = value_below(object, "metadata ownerReferences");
    if (owners == nullptr || owners->items.empty()) return;
    const Value* owner = value_below(owners->items.front(), "kind");
    if (owner != nullptr && is_referring_kind(owner->text))
      made_[{owner->text, name.name_space, name.name}] = &object;
  }
}

const Value* Operators::referenced_by(const Value& job, const std::string& name_space) const {
  const JobKind* own = find_job_kind(name_of_object(job));
  if (own == nullptr || own->refers_to == nullptr) return nullptr;
  const auto [kind, name] = own->refers_to(job);
  const ReferencedKind* referenced = find_referenced_kind(kind);
  if (referenced == nullptr) return nullptr;
  const auto found = named_.find({kind, referenced->is_namespaced ? name_space : "", name});
  return found == named_.end() ? nullptr : found->second;
}

const Value* Operators::made_by(const Value& job) const {
  const ObjectName name = name_of_object(job);
  const auto found = made_.find({name.kind, name.name_space, name.name});
  return found == made_.end() ? nullptr : found->second;
}

bool Operators::is_part_of_a_job(const Value& object) const {
  return std::ranges::any_of(object["metadata"]["ownerReferences"].list(), [&](const Value& owner) {
    const std::string& kind = owner["kind"].text;
    return is_referring_kind(kind)
               ? named_.contains({kind, name_of_object(object).name_space, owner["name"].text})
               : find_job_kind({.kind = kind}) != nullptr;
  });
}

const OperatorFlags* Operators::flags_for(const Value& job, const std::string& name_space) const {
  // Of two that would do, the later counts, as with `kubectl apply`.
  for (const auto& [kind, flags] : found_ | std::views::reverse) {
    if (kind->runs(job) && watches(*kind, flags, name_space)) return &flags;
  }
  return nullptr;
}

bool is_operator(const Value& object) { return operator_in(object).has_value(); }

OperatorArguments::OperatorArguments(const Value& object) {
  const auto found = operator_in(object);
  if (!found) return;
  container_ = found->container;
  for (const Value& flag : found->flags.items) {
    const std::string value = is_list_of_names(flag.text) ? flag.text : std::string(kRedacted);
    arguments_.push_back(Value::scalar(flag.origin, "args", "--" + flag.key + "=" + value));
  }
}

void OperatorArguments::restore(Value& object) const {
  Value* containers = arguments_.empty() ? nullptr : value_below(object, kPathToContainers);
  if (containers == nullptr) return;
  Value& container = containers->items.at(container_);
  std::erase_if(container.items, [](const Value& entry) { return entry.key == "args"; });
  container.items.push_back(
      {.kind = Value::Kind::kList, .origin = container.origin, .key = "args", .items = arguments_});
}

}  // namespace muster
