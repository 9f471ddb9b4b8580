#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner/compare/pairing.hpp"

namespace muster {

struct BreakEvenQuestion {
  // Requires: it is ordered.
  Variable variable;
  // One of the whole run's.
  Path metric;
  std::uint64_t seed = 1;
  // At each value tried.
  int runs = 20;
};

// Where a variant and the base come out equal. Values are indices into the variable.
struct BreakEven {
  std::string variant;
  // The variant less the base, at each value that was tried.
  std::map<int, Estimate> deltas;
  // The value nearest to it. Nothing if the difference has one sign at both ends.
  std::optional<int> value;
  // The nearest values on either side at which the difference is beyond noise, if there are any.
  std::optional<int> low;
  std::optional<int> high;
};

// Sets the variable on the base and on the variant, or on the one of them that has its path.
// Throws InputError.
[[nodiscard]] BreakEven find_break_even(TrialRunner& runner, const Variant& variant,
                                        const BreakEvenQuestion& question);

// Throws what find_break_even would for a question that cannot be asked, without any trials.
void check_break_even(TrialRunner& runner, const Variant& variant,
                      const BreakEvenQuestion& question);

}  // namespace muster
