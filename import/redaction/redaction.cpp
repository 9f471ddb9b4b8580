#include "import/redaction/redaction.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/yaml.hpp"
#include "frameworks/spark/reader.hpp"
#include "frameworks/spark/submit.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

// No credential is one of these, and they switch what muster reads in places that it cannot list.
bool is_switch(const std::string& text) {
  constexpr auto kSwitches =
      std::to_array<std::string_view>({"", "true", "false", "yes", "no", "on", "off"});
  return std::ranges::count(kSwitches, lower_case(text)) > 0;
}

class Redactor {
 public:
  explicit Redactor(std::string_view placeholder) : placeholder_(placeholder) {}

  // For a value that lies at `path` from the top of the inputs.
  void redact_at(Value& value, const Path& path) {
    // The next two steps are the object's kind and name.
    const bool in_object = !path.empty() && path.front().name == "objects";
    const std::size_t skipped = in_object ? std::min<std::size_t>(3, path.size()) : 0;
    Scope scope = in_object ? Scope::kFields : Scope::kScenario;
    for (const PathStep& step : std::span(path).subspan(skipped)) {
      if (step.kind != PathStep::Kind::kName) {
        scope = scope_of_entry(scope);
      } else if (scope == Scope::kSettings) {
        return redact_setting(value, step.name);
      } else {
        scope = scope_below(scope, step.name);
      }
    }
    redact(value, scope);
  }

  void redact(Value& value, Scope scope) {
    if (value.is_scalar()) {
      std::string text = shown(value.text, scope);
      changed_ |= text != value.text;
      value.text = std::move(text);
      return;
    }
    if (value.is_map() && scope != Scope::kSettings) drop_joined_keys(value, scope);
    for (Value& item : value.items) {
      if (value.is_list()) {
        redact(item, scope_of_entry(scope));
      } else if (scope == Scope::kSettings) {
        redact_setting(item, item.key);
      } else {
        redact(item, scope_below(scope, item.key));
      }
    }
  }

  [[nodiscard]] std::string shown(const std::string& text, Scope scope) const {
    using enum Scope;
    if (is_switch(text)) return text;
    switch (scope) {
      case kRead:
      case kScenario:
      case kManifest:
      case kFlyteConfig:
        return without_credentials(text);
      case kFields:
        // Flyte takes a count in place of a role, and Tron's `executor` is a word.
        return parse_integer(text) || text == "spark" || text == "paasta" ? text : placeholder_;
      case kSpark:
        return shown(text, is_submit_line(text) ? kSubmitLine : kRead);
      case kSubmitLine:
        return redacted_submit_line(text, placeholder_, [&](const auto& key, const auto& value) {
          return shown(value, scope_below(kSparkConf, key));
        });
      case kSchedulerFile:
      case kTaskGroups:
        return shown_documents(text, scope);
      case kFlyteFile:
        return shown_documents(text, kHelmValues);
      default:
        return placeholder_;
    }
  }

 private:
  // As in {token=abc}, where the key holds the value.
  void drop_joined_keys(Value& map, Scope scope) {
    const auto is_joined = [&](const Value& entry) {
      return name_part(entry.key) != entry.key && scope_below(scope, entry.key) == Scope::kUnread;
    };
    changed_ |= std::erase_if(map.items, is_joined) > 0;
  }

  // A faulty path is refused only if its variant is used.
  void redact_setting(Value& value, const std::string& path) {
    try {
      redact_at(value, parse_path(path, {}));
    } catch (const InputError&) {
      redact(value, Scope::kUnread);
    }
  }

  // For YAML or JSON in a text. It keeps its spelling unless some of it is to be hidden.
  [[nodiscard]] std::string shown_documents(const std::string& text, Scope scope) const {
    try {
      Redactor inner(placeholder_);
      std::vector<std::string> documents;
      const bool is_json = scope == Scope::kTaskGroups;
      for (Value& document : is_json ? parse_json(text, {}) : parse_yaml(text, {})) {
        inner.redact(document, scope == Scope::kHelmValues ? scope : Scope::kFields);
        documents.push_back(json_text(document));
      }
      // A comment in YAML is no part of its documents.
      const bool has_comment = !is_json && text.find('#') != std::string::npos;
      return inner.changed_ || has_comment ? joined(documents, "\n---\n") : text;
    } catch (const InputError&) {
      return placeholder_;
    }
  }

  std::string placeholder_;
  bool changed_ = false;
};

}  // namespace

Value redacted(Value value, const Path& path, std::string_view placeholder) {
  Redactor(placeholder).redact_at(value, path);
  return value;
}

Value redacted_object(Value object) {
  Redactor(kRedacted).redact(object, Scope::kFields);
  return object;
}

std::string redacted_task_groups(const std::string& json) {
  return Redactor(kRedacted).shown(json, Scope::kTaskGroups);
}

}  // namespace muster
