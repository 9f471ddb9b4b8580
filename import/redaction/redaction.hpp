#pragma once

#include <string>
#include <string_view>

#include "base/disclosure.hpp"
#include "base/path.hpp"
#include "document/value.hpp"
#include "import/redaction/field_rules.hpp"

// Copies of values that are safe to print. Each scalar that muster does not read becomes a
// placeholder. The keys stay, so the copy gives the same answer as the original.
namespace muster {

// Of a value that is set at `path`, as by --set. The empty path is that of a whole Scenario.
[[nodiscard]] Value redacted(Value value, const Path& path,
                             std::string_view placeholder = kRedacted);
// Of a Kubernetes object.
[[nodiscard]] Value redacted_object(Value object);
// For an annotation that lists task groups, whose JSON holds annotations in turn.
[[nodiscard]] std::string redacted_task_groups(const std::string& json);

// Of a scalar in `scope`.
[[nodiscard]] std::string redacted_text(const std::string& text, const RedactionScope& scope,
                                        const std::string& placeholder);
// Of YAML or JSON in a text, whose documents lie in `scope`. The text keeps its spelling unless
// some of it must be hidden.
[[nodiscard]] std::string redacted_yaml(const std::string& text, const RedactionScope& scope,
                                        const std::string& placeholder);
[[nodiscard]] std::string redacted_json(const std::string& text, const RedactionScope& scope,
                                        const std::string& placeholder);

}  // namespace muster
