#pragma once

#include <string>

#include "analysis/check/check.hpp"

namespace muster {

[[nodiscard]] std::string check_text(const CheckResult& result);
[[nodiscard]] std::string check_json(const CheckResult& result, const Scenario& scenario);
// SARIF 2.1.0, which code hosts show beside the lines concerned.
[[nodiscard]] std::string check_sarif(const CheckResult& result);

}  // namespace muster
