#include "planner/cost_basis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "sim/compile/cost_window.hpp"

namespace muster {
namespace {

double seconds_judged(const Summary& summary, CostBasis basis) {
  const double start = basis == CostBasis::kWindow ? summary.mean({"window", "start"}) : 0;
  return summary.mean({"window", "end"}) - start;
}

// The mean number of nodes that count as free because they have no price, and the first pool with
// such nodes.
std::pair<double, std::string> unpriced_use(const Summary& summary) {
  std::set<std::string> names;
  for (const PoolPlan& plan : summary.compiled().pools()) {
    if (!plan.pool->price_per_hour) names.insert(summary.compiled().pool_names()[plan.name]);
  }
  std::pair<double, std::string> use;
  for (const std::string& name : names) {
    if (use.first == 0) use.second = name;
    use.first += summary.mean({"window", "pools", name, "nodeHours"});
  }
  use.first /= std::max(1.0, seconds_judged(summary, CostBasis::kWindow)) / 3600;
  return use;
}

}  // namespace

std::vector<std::string> cost_metric(CostBasis basis) {
  if (basis == CostBasis::kWindow) return {"window", "cost", "total"};
  return {"cost", basis == CostBasis::kWholeRun ? "total" : "withoutIdleTail"};
}

void CostBasisChooser::include(const CompiledScenario& compiled) {
  const double share = share_of_work_in_window(compiled);
  has_batch_ |= compiled.is_batch();
  has_autoscaler_ |= compiled.scenario().autoscaling.kind != Autoscaling::Kind::kNone;
  lacks_horizon_ |= !compiled.scenario().horizon;
  least_share_ = std::min(least_share_, share);
  most_share_ = std::max(most_share_, share);
}

// The bill of a fixed cluster does not depend on how much of the work falls within the window. An
// autoscaler's does, so there slower jobs would look cheaper for doing less by the horizon.
CostBasis CostBasisChooser::basis() const {
  if (has_batch_) return CostBasis::kWholeRun;
  const bool uneven = least_share_ < 0.98 * most_share_;
  if (uneven && (has_autoscaler_ || least_share_ <= 0.5)) return CostBasis::kAllWork;
  // Without an explicit horizon, the user has not asked to leave out the work after the last
  // arrival.
  return lacks_horizon_ && has_autoscaler_ && least_share_ < 0.95 ? CostBasis::kAllWork
                                                                  : CostBasis::kWindow;
}

std::string CostBasisChooser::short_window() const {
  if (basis() != CostBasis::kWindow || least_share_ >= 0.85) return "";
  return fmt::format(
      "{:.0f}% of the jobs' work falls after the horizon, so a lasting load like this would cost "
      "more; set a warmup as long as the long jobs, and a longer horizon",
      100 * (1 - least_share_));
}

std::string why_costs_do_not_compare(const Summary& one, const Summary& other, CostBasis basis) {
  const auto differ = [](double a, double b) { return std::abs(a - b) > 0.01 * std::max(a, b); };
  if (basis != CostBasis::kWholeRun &&
      differ(seconds_judged(one, basis), seconds_judged(other, basis)))
    return "the costs cover different lengths of time";
  const auto [nodes, pool] = unpriced_use(one);
  const auto [other_nodes, other_pool] = unpriced_use(other);
  if (!differ(nodes, other_nodes)) return "";
  return "pool " + in_quotes(nodes > other_nodes ? pool : other_pool) + " has no price";
}

}  // namespace muster
