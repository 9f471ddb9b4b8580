#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"

// What `compare` and `plan` are asked.
namespace muster {

// A value for a path, as --set gives one.
struct Setting {
  std::string path;
  // In JSON, which is also YAML. It is safe to print: what muster does not read is redacted.
  std::string value;
  Origin origin;
  // Empty if nothing is redacted.
  std::string unredacted;

  // The real value, for the readers. It must not appear in any result or message.
  [[nodiscard]] const std::string& given() const { return unredacted.empty() ? value : unredacted; }
};

struct NamedFile {
  std::string path;
  Origin origin;
};

// How to derive a scenario from the inputs.
struct VariantChange {
  // Which of several Scenarios it starts from.
  std::size_t scenario = 0;
  // The objects in these files replace those of the same kind, namespace and name.
  std::vector<NamedFile> include;
  std::vector<Setting> set;

  [[nodiscard]] VariantChange with(Setting setting) const;
  // Equal for equal changes, wherever they were written. It holds no redacted value.
  [[nodiscard]] std::string key() const;
};

struct Variant {
  std::string name;
  Origin origin;
  VariantChange change;
};

inline constexpr std::string_view kBaseVariant = "base";

// A setting with the values that it may take.
struct PlanVariable {
  std::string path;
  Origin origin;
  // Each in JSON.
  std::vector<std::string> values;
  // Whether the values are amounts, in rising order.
  bool ordered = false;
  // Setting::unredacted for each value. It may be shorter than `values`.
  std::vector<std::string> unredacted;

  [[nodiscard]] int size() const { return static_cast<int>(values.size()); }
  [[nodiscard]] Setting at(int index) const;
};

struct PlanRequest {
  Origin origin;
  std::vector<PlanVariable> vary;
  // One-sided, for each objective.
  double confidence = 0.95;
  // The search ends once it has used this many trials. Confirmation and review use more.
  int max_trials = 3000;
  // How many new points the search tries at once.
  int width = 2;
  // The scenario's `growth` factor.
  double growth = 1;
};

// A variant for each combination of the variables' values.
[[nodiscard]] std::vector<Variant> sweep(const std::vector<PlanVariable>& variables);

// A value as a person would type it: text has no quotation marks.
[[nodiscard]] std::string plain_value(const std::string& json);
// "a=1, b=2".
[[nodiscard]] std::string describe(const std::vector<Setting>& settings);

}  // namespace muster
