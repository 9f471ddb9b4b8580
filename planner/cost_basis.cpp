#include "planner/cost_basis.hpp"

#include <algorithm>

#include "sim/cost_window.hpp"

namespace muster {

std::vector<std::string> cost_metric(CostBasis basis) {
  if (basis == CostBasis::kWindow) return {"window", "cost", "total"};
  return {"cost", "total"};
}

void CostBasisChooser::include(const Blueprint& blueprint) {
  const double share = share_of_work_in_window(blueprint);
  has_batch_ |= blueprint.is_batch();
  least_share_ = std::min(least_share_, share);
  most_share_ = std::max(most_share_, share);
}

// Slower nodes do less of a long job within the window, and would look cheaper for that.
CostBasis CostBasisChooser::basis() const {
  constexpr double kSameShare = 0.95;
  const bool uneven = window_is_short() && least_share_ < kSameShare * most_share_;
  return has_batch_ || uneven ? CostBasis::kWholeRun : CostBasis::kWindow;
}

}  // namespace muster
