#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "report/text/json.hpp"

// The words for a verdict, which the answer on one subject and the triage share.
namespace muster {

// Its name in JSON, such as "too-large".
[[nodiscard]] std::string_view name_of(Cause cause);
// The first few names, and how many more there are.
[[nodiscard]] std::string some_of(std::vector<std::string> names);
// What will happen, such as "fits now, on n1".
[[nodiscard]] std::string verdict_sentence(const Verdict& verdict);
// The cause, what the cluster said and any disagreement, each with a label.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> findings_of(const Verdict& verdict);
// An object with `outcome`, `cause`, `message`, `recorded` and `disagreement`.
[[nodiscard]] Json verdict_json(const Verdict& verdict);

}  // namespace muster
