#pragma once

#include <string>
#include <string_view>

#include "base/disclosure.hpp"
#include "document/value.hpp"
#include "models/scenario/experiment.hpp"

// The values that a setting takes in an experiment.
namespace muster {

[[nodiscard]] Setting as_setting(const std::string& path, const Value& value,
                                 std::string_view placeholder = kRedacted);

// From a flag's argument: PATH=VALUE.
[[nodiscard]] Setting parse_setting(std::string_view text, const std::string& flag);

// From a list, or from {from, to, step}. Amounts are put in rising order.
[[nodiscard]] PlanVariable as_variable(const std::string& path, const Value& values);

// From a flag's argument: PATH=A,B, PATH=[A, B], PATH=FROM..TO or PATH=FROM..TO:STEP. With `steps`,
// a range that gives no step is cut into about that many.
[[nodiscard]] PlanVariable parse_variable(std::string_view text, const std::string& flag,
                                          int steps = 0);

}  // namespace muster
