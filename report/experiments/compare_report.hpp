#pragma once

#include <array>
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

// What the terminal and the report both say.
// The base's assumptions, and then those that only variants make, with their names.
[[nodiscard]] std::vector<std::string> assumptions_of(const Comparison& comparison);
[[nodiscard]] std::string story_of(const JobFate& fate);
[[nodiscard]] std::string verdict_of(const Contrast& contrast);
// The metric is zero on both sides, and not worth showing.
[[nodiscard]] bool is_void(const Contrast& contrast);
[[nodiscard]] std::array<std::string, 2> break_even_sentences(const BreakEven& found,
                                                              const BreakEvenQuestion& question);

}  // namespace muster
