#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace muster {

// A kind of place in the inputs. It decides how much of a value at that place may be printed.
struct RedactionScope {
  // The scope of the value at `key`, for a map in this scope.
  const RedactionScope& (*below)(const std::string& key);
  // What may be printed of a scalar in this scope.
  std::string (*shown)(const std::string& text, const std::string& placeholder);
  // The scope of the entries of a list in this scope. Null means this scope itself.
  const RedactionScope* entries = nullptr;
};

// The keys that lead to one scope. They have spaces between, and match whatever their case, hyphens
// and underscores. No key may lead to two scopes from one place.
struct ScopedKeys {
  const RedactionScope* scope;
  std::string_view keys;
};

// Which fields may be printed. A field that a reader looks at must be listed, and any other is
// hidden.
struct RedactionRules {
  // Keys in a Scenario, at any depth.
  std::vector<ScopedKeys> in_scenario;
  // Keys in a Kubernetes object or another program's file, at any depth.
  std::vector<ScopedKeys> in_fields;
  // The scope of a field that no list has, or null.
  const RedactionScope* (*scope_of_unlisted_field)(const std::string& key) = nullptr;
  // The scope of a file in a ConfigMap, or null.
  const RedactionScope* (*scope_of_file)(const std::string& name) = nullptr;
  // Words that may be shown where a field has a scalar in place of more fields.
  std::vector<std::string_view> shown_words;
};

// Which fields of a job object `init` copies into a scenario. It copies no others. Each list is of
// glob patterns, with spaces between.
struct ExcerptRules {
  // Fields that are copied with all that is in them.
  std::string_view whole;
  // Fields that are searched for more fields to copy.
  std::string_view searched;
  // Maps from a role's name to its fields. Every entry is searched.
  std::string_view role_maps;
  // Fields that `init` leaves out of the scenario if it copies nothing inside them.
  std::string_view omitted_if_empty;
  // A field that maps settings to text, and which of its keys are copied.
  std::string_view settings_field;
  bool (*copies_setting)(std::string_view key) = nullptr;
  // In the key of a setting that selects nodes, the text that comes before the node label.
  std::string_view node_selector_prefix;
  // Fields that matter only by being set, such as a file's address. A placeholder is copied.
  std::string_view redacted;
};

// What Kubernetes itself, a scheduler or a framework adds to the fields that muster knows.
struct FieldRules {
  RedactionRules redaction;
  ExcerptRules copying;
};

// The rules of Kubernetes and of every scheduler and framework. Where the functions of several
// apply, the first counts.
[[nodiscard]] std::span<const FieldRules* const> field_rules();

}  // namespace muster
