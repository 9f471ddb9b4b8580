#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner/compare/pairing.hpp"

namespace muster {

struct BreakEvenQuestion {
  // Requires: the variable is ordered.
  PlanVariable variable;
  // A metric of the whole run, not of one workload.
  Path metric;
  std::uint64_t seed = 1;
  // The number of runs at each value tried.
  int runs = 20;
};

// Where a variant and the base come out equal. Values are indices into the variable.
struct BreakEven {
  std::string variant;
  // The variant minus the base, at each value that was tried.
  std::map<int, Estimate> deltas;
  // The value nearest to the break-even point. Nothing if the difference has the same sign at both
  // ends.
  std::optional<int> value;
  // The nearest values on either side at which the difference is significant, if there are any.
  std::optional<int> low;
  std::optional<int> high;
};

// Sets the variable on both the base and the variant, or on whichever has its path. Throws
// InputError.
[[nodiscard]] BreakEven find_break_even(TrialRunner& runner, const Variant& variant,
                                        const BreakEvenQuestion& question);

// Throws what find_break_even would for an invalid question, without running any trials.
void check_break_even(TrialRunner& runner, const Variant& variant,
                      const BreakEvenQuestion& question);

}  // namespace muster
