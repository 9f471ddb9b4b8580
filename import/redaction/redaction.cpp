#include "import/redaction/redaction.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/yaml.hpp"
#include "import/devices/device_objects.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

// These words are never credentials, and are always shown, as they switch what muster reads in
// places that the rules cannot list.
bool is_switch(const std::string& text) {
  constexpr auto kSwitches =
      std::to_array<std::string_view>({"", "true", "false", "yes", "no", "on", "off"});
  return std::ranges::count(kSwitches, lower_case(text)) > 0;
}

const RedactionScope& scope_of_entry(const RedactionScope& list) {
  return list.entries != nullptr ? *list.entries : list;
}

class Redactor {
 public:
  explicit Redactor(std::string_view placeholder) : placeholder_(placeholder) {}

  // For a value that lies at `path` from the top of the inputs.
  void redact_at(Value& value, const Path& path) {
    // The next two steps are the object's kind and name.
    const bool in_object = !path.empty() && path.front().name == "objects";
    const std::size_t skipped = in_object ? std::min<std::size_t>(3, path.size()) : 0;
    const RedactionScope* scope = in_object ? &scopes::kFields : &scopes::kScenario;
    for (const PathStep& step : std::span(path).subspan(skipped)) {
      if (step.kind != PathStep::Kind::kName) {
        scope = &scope_of_entry(*scope);
      } else if (scope == &scopes::kSettings) {
        return redact_setting(value, step.name);
      } else {
        scope = &scope->below(step.name);
      }
    }
    redact(value, *scope);
  }

  void redact(Value& value, const RedactionScope& scope) {
    if (value.is_scalar()) {
      std::string text = redacted_text(value.text, scope, placeholder_);
      changed_ |= text != value.text;
      value.text = std::move(text);
      return;
    }
    if (&scope == &scopes::kFields && value.is_map() &&
        value["apiVersion"].text.starts_with(kDeviceApi))
      return redact(value, scopes::kDeviceObject);
    const bool holds_settings = &scope == &scopes::kSettings;
    if (value.is_map() && !holds_settings) drop_joined_keys(value, scope);
    for (Value& item : value.items) {
      if (value.is_list()) {
        redact(item, scope_of_entry(scope));
      } else if (holds_settings) {
        redact_setting(item, item.key);
      } else {
        redact(item, scope.below(item.key));
      }
    }
  }

  [[nodiscard]] bool changed() const { return changed_; }

 private:
  // Drops keys that have a value joined to them, as in {token=abc}.
  void drop_joined_keys(Value& map, const RedactionScope& scope) {
    const auto is_joined = [&](const Value& entry) {
      return name_part(entry.key) != entry.key && &scope.below(entry.key) == &scopes::kUnread;
    };
    changed_ |= std::erase_if(map.items, is_joined) > 0;
  }

  // A faulty path is refused only if its variant is used, so here its value is merely hidden.
  void redact_setting(Value& value, const std::string& path) {
    try {
      redact_at(value, parse_path(path, {}));
    } catch (const InputError&) {
      redact(value, scopes::kUnread);
    }
  }

  std::string placeholder_;
  bool changed_ = false;
};

std::string redacted_documents(const std::string& text, bool is_json, const RedactionScope& scope,
                               const std::string& placeholder) {
  try {
    Redactor redactor(placeholder);
    std::vector<std::string> documents;
    for (Value& document : is_json ? parse_json(text, {}) : parse_yaml(text, {})) {
      redactor.redact(document, scope);
      documents.push_back(json_text(document));
    }
    // A YAML comment is in no document, and so has not been checked.
    const bool has_comment = !is_json && text.find('#') != std::string::npos;
    return redactor.changed() || has_comment ? joined(documents, "\n---\n") : text;
  } catch (const InputError&) {
    return placeholder;
  }
}

}  // namespace

Value redacted(Value value, const Path& path, std::string_view placeholder) {
  Redactor(placeholder).redact_at(value, path);
  return value;
}

Value redacted_object(Value object) {
  Redactor(kRedacted).redact(object, scopes::kFields);
  return object;
}

std::string redacted_task_groups(const std::string& json) {
  return redacted_text(json, scopes::kTaskGroups, std::string(kRedacted));
}

std::string redacted_text(const std::string& text, const RedactionScope& scope,
                          const std::string& placeholder) {
  return is_switch(text) ? text : scope.shown(text, placeholder);
}

std::string redacted_yaml(const std::string& text, const RedactionScope& scope,
                          const std::string& placeholder) {
  return redacted_documents(text, /*is_json=*/false, scope, placeholder);
}

std::string redacted_json(const std::string& text, const RedactionScope& scope,
                          const std::string& placeholder) {
  return redacted_documents(text, /*is_json=*/true, scope, placeholder);
}

}  // namespace muster
