#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "planner/compare/break_even.hpp"
#include "planner/compare/comparison.hpp"
#include "planner/compare/recommendation.hpp"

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
// Names the best of them all, and says how it differs from the base, or else from the runner-up.
[[nodiscard]] std::string compare_headline(const Comparison& comparison,
                                           const Recommendation& pick);
// The variant whose differences from the base the headline gives.
[[nodiscard]] const ComparedVariant& featured_variant(const Comparison& comparison,
                                                      const Recommendation& pick);
// "95th-percentile wait of etl". The cost that decides is just "cost".
[[nodiscard]] std::string contrast_words(const Comparison& comparison,
                                         const ComparedVariant& compared, const Contrast& contrast);
// The contrasts to show, with no cost of the whole run beside the one that decides.
[[nodiscard]] std::vector<const Contrast*> deciding_contrasts(const Comparison& comparison,
                                                              const ComparedVariant& compared);
// "cost", "waiting", "failed": one word for all the metrics that tell of the same thing.
[[nodiscard]] std::string subject_of(const Contrast& contrast);
// Says which time the costs cover.
[[nodiscard]] std::string cost_basis_sentence(const Comparison& comparison);
// The base's assumptions, and then those that only variants make, with their names.
[[nodiscard]] std::vector<std::string> assumptions_of(const Comparison& comparison);
[[nodiscard]] std::string story_of(const JobFate& fate);
[[nodiscard]] std::string verdict_of(const Contrast& contrast);
// The columns of the table that sets all side by side, each with a word for it.
[[nodiscard]] std::vector<std::pair<std::string, std::vector<std::string>>> overview_metrics(
    const Comparison& comparison);
// Zero on both sides.
[[nodiscard]] bool is_void(const Contrast& contrast);
// Those of its contrasts that are not void, and do not merely repeat the cost that decides.
[[nodiscard]] std::vector<const Contrast*> contrasts_to_show(const Comparison& comparison,
                                                             const ComparedVariant& compared);
[[nodiscard]] std::array<std::string, 2> break_even_sentences(const BreakEven& found,
                                                              const BreakEvenQuestion& question);

}  // namespace muster
