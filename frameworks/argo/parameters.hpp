#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/disclosure.hpp"
#include "document/value.hpp"

namespace muster::argo {

// Stands for a value that is known only at run time. A snapshot hides values behind the same word,
// so those are unknown too.
inline constexpr std::string_view kUnknown = kRedacted;

[[nodiscard]] bool is_unknown(std::string_view text);
// Whether any key or text in `value` is.
[[nodiscard]] bool holds_unknown(const Value& value);

// What the {{tags}} of a template stand for, such as `inputs.parameters.size`.
struct Variables {
  // Asked for the names that `own` lacks. It must outlive this.
  const Variables* outer = nullptr;
  std::map<std::string, std::string> own;

  // A tag that names no variable, or that computes something, becomes kUnknown.
  [[nodiscard]] std::string substitute(std::string_view text) const;
  // The same for every key and text in `value`.
  [[nodiscard]] Value substituted(Value value) const;
  // The text of a scalar, or the JSON of a list or a map.
  [[nodiscard]] std::string text_of(const Value& value) const;
  // Nothing if `value` is absent or unknown.
  [[nodiscard]] std::optional<int> integer(const Value& value, int least) const;
};

// The `workflow.*` variables of an object whose effective spec is `spec`.
[[nodiscard]] Variables global_variables(const Value& object, const Value& spec,
                                         const std::string& name, const std::string& name_space);

// The `inputs.parameters.*` of a template that is given `arguments` by a caller.
[[nodiscard]] Variables input_variables(const Value& called, const Value& arguments,
                                        const Variables& caller, const Variables& globals);

// The value of a `when` whose tags are substituted. Nothing if it is unknown, or is more than
// comparisons joined by && and ||.
[[nodiscard]] std::optional<bool> evaluate_condition(const std::string& condition);

}  // namespace muster::argo
