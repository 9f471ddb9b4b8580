#include "import/redaction/field_scopes.hpp"

#include <algorithm>
#include <cctype>

#include "base/disclosure.hpp"
#include "base/maps.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/redaction/redaction.hpp"
#include "import/redaction/scheduling_keys.hpp"

namespace muster {
namespace {

// Some programs accept several spellings of one key.
std::string normalised_key(std::string_view key) {
  std::string text = lower_case(key);
  std::erase_if(text, [](char letter) { return letter == '-' || letter == '_'; });
  return text;
}

ScopeTable merged_table(std::vector<ScopedKeys> RedactionRules::* list) {
  std::vector<ScopedKeys> rows;
  for (const FieldRules* rules : field_rules()) append_to(rows, rules->redaction.*list);
  return ScopeTable(rows);
}

const RedactionScope& first_scope_by(
    const RedactionScope* (*RedactionRules::*rule)(const std::string&), const std::string& key) {
  for (const FieldRules* rules : field_rules()) {
    const auto scope_of = rules->redaction.*rule;
    if (const RedactionScope* scope = scope_of != nullptr ? scope_of(key) : nullptr) return *scope;
  }
  return scopes::kUnread;
}

template <const RedactionScope& Always>
const RedactionScope& every_key_leads_to(const std::string& /*key*/) {
  return Always;
}

const RedactionScope& scope_in_scenario(const std::string& key) {
  static const ScopeTable table = merged_table(&RedactionRules::in_scenario);
  const RedactionScope* listed = table.find(key);
  return listed != nullptr ? *listed : scopes::kScenario;
}

const RedactionScope& scope_in_fields(const std::string& key) {
  static const ScopeTable table = merged_table(&RedactionRules::in_fields);
  const RedactionScope* listed = table.find(key);
  return listed != nullptr ? *listed
                           : first_scope_by(&RedactionRules::scope_of_unlisted_field, key);
}

// A driver's `config` and the `data` in a claim's status may hold anything.
const RedactionScope& scope_in_device_fields(const std::string& key);
const RedactionScope kDeviceFields = {scope_in_device_fields, show_nothing};

const RedactionScope& scope_in_device_fields(const std::string& key) {
  static const ScopeTable table(
      {{&scopes::kRead,
        "allNodes allowMultipleAllocations attributes capacity constraints consumesCounters driver "
        "extendedResourceName name nodeName nodeSelector perDeviceNodeSelection pool requests "
        "reservedFor results selectors taints"},
       {&kDeviceFields, "allocation basic devices spec"}});
  const RedactionScope* listed = table.find(key);
  return listed != nullptr ? *listed : scopes::kUnread;
}

const RedactionScope& scope_in_device_object(const std::string& key) {
  return key == "spec" || key == "status" ? kDeviceFields : scope_in_fields(key);
}

const RedactionScope& scope_of_file(const std::string& name) {
  return first_scope_by(&RedactionRules::scope_of_file, name);
}

const RedactionScope& scope_of_argument(const std::string& key) {
  static const ScopeTable table = [] {
    std::vector<ScopedKeys> rows;
    for (const SchedulerReader& reader : scheduler_readers())
      rows.push_back({&scopes::kRead, reader.inputs.read_arguments});
    return ScopeTable(rows);
  }();
  if (const RedactionScope* listed = table.find(key)) return *listed;
  // A weight is a whole number, which kFields shows.
  const bool is_weight =
      key.ends_with(".weight") || key.find("binpack.resources.") != std::string::npos;
  return is_weight ? scopes::kFields : scopes::kUnread;
}

const RedactionScope& scope_of_annotation(const std::string& key) {
  if (!is_scheduling_key(key)) return scopes::kUnread;
  return lists_task_groups(key) ? scopes::kTaskGroups : scopes::kRead;
}

// A count can stand in place of a role's fields.
std::string show_count_or_known_word(const std::string& text, const std::string& placeholder) {
  const bool is_known = std::ranges::any_of(field_rules(), [&](const FieldRules* rules) {
    return std::ranges::count(rules->redaction.shown_words, text) > 0;
  });
  return is_known || parse_integer(text) ? text : placeholder;
}

std::string show_constant(const std::string& text, const std::string& placeholder) {
  const bool is_constant = std::ranges::all_of(
      text, [](unsigned char letter) { return std::isalpha(letter) != 0 || letter == '_'; });
  return is_constant ? text : placeholder;
}

std::string show_timestamp(const std::string& text, const std::string& placeholder) {
  // Go writes a time that was never set as the year 1.
  return parse_timestamp(text) || text == "0001-01-01T00:00:00Z" ? text : placeholder;
}

std::string show_fields_in_yaml(const std::string& text, const std::string& placeholder) {
  return redacted_yaml(text, scopes::kFields, placeholder);
}

std::string show_fields_in_json(const std::string& text, const std::string& placeholder) {
  return redacted_json(text, scopes::kFields, placeholder);
}

}  // namespace

namespace scopes {

const RedactionScope kUnread = {nothing_is_read, show_nothing};
const RedactionScope kRead = {every_key_leads_to<kRead>, show_all_but_credentials};
const RedactionScope kScenario = {scope_in_scenario, show_all_but_credentials};
const RedactionScope kFields = {scope_in_fields, show_count_or_known_word};
const RedactionScope kConstantOrFields = {scope_in_fields, show_constant};
const RedactionScope kDeviceObject = {scope_in_device_object, show_nothing};
const RedactionScope kTimestamp = {nothing_is_read, show_timestamp};
const RedactionScope kScenarioEntries = {every_key_leads_to<kScenario>, show_nothing, &kScenario};
const RedactionScope kFieldEntries = {every_key_leads_to<kFields>, show_nothing, &kFields};
const RedactionScope kSettings = {nothing_is_read, show_nothing};
const RedactionScope kManifest = {scope_in_fields, show_all_but_credentials};
const RedactionScope kFiles = {scope_of_file, show_nothing};
const RedactionScope kSchedulerFile = {scope_in_fields, show_fields_in_yaml};
const RedactionScope kPluginArguments = {scope_of_argument, show_nothing};
const RedactionScope kAnnotations = {scope_of_annotation, show_nothing};
const RedactionScope kTaskGroups = {nothing_is_read, show_fields_in_json};

}  // namespace scopes

const RedactionScope& nothing_is_read(const std::string& /*key*/) { return scopes::kUnread; }

std::string show_nothing(const std::string& /*text*/, const std::string& placeholder) {
  return placeholder;
}

std::string show_all_but_credentials(const std::string& text, const std::string& /*placeholder*/) {
  return without_credentials(text);
}

ScopeTable::ScopeTable(const std::vector<ScopedKeys>& rows) {
  for (const auto& [scope, keys] : rows) {
    for (const std::string_view key : words(keys)) scopes_[normalised_key(key)] = scope;
  }
}

const RedactionScope* ScopeTable::find(std::string_view key) const {
  const auto found = scopes_.find(normalised_key(key));
  return found == scopes_.end() ? nullptr : found->second;
}

}  // namespace muster
