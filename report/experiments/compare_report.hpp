#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner/compare/break_even.hpp"
#include "planner/compare/comparison.hpp"

namespace muster {

struct CompareAnswer {
  Comparison comparison;
  // If there is a question, there is a break-even for each variant.
  std::optional<BreakEvenQuestion> question;
  std::vector<BreakEven> break_evens;
};

[[nodiscard]] std::string compare_json(const CompareAnswer& answer);
[[nodiscard]] std::string compare_text(const CompareAnswer& answer);

}  // namespace muster
