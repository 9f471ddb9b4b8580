#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "planner/summary.hpp"
#include "sim/compile/compiled_scenario.hpp"

namespace muster {

// Which cost decides between clusters.
enum class CostBasis : std::uint8_t {
  // The cost of the CostWindow, including the work that is deferred past it.
  kWindow,
  // The cost of finishing a batch of jobs.
  kWholeRun,
  // The cost of finishing all jobs of a steady load. Nodes that are idle after the horizon are left
  // out, as they would have new work.
  kAllWork,
};

[[nodiscard]] std::vector<std::string> cost_metric(CostBasis basis);

// Chooses one basis for several scenarios: the window, if it compares them all fairly.
class CostBasisChooser {
 public:
  void include(const CompiledScenario& compiled);

  [[nodiscard]] CostBasis basis() const;
  // A warning if the basis is the window and that holds much less than a steady load. Otherwise
  // empty.
  [[nodiscard]] std::string short_window() const;

 private:
  bool has_batch_ = false;
  bool has_autoscaler_ = false;
  bool lacks_horizon_ = false;
  // See share_of_work_in_window.
  double least_share_ = 1;
  double most_share_ = 0;
};

// Why the costs of two scenarios do not show which is the cheaper. Empty if they do.
[[nodiscard]] std::string why_costs_do_not_compare(const Summary& one, const Summary& other,
                                                   CostBasis basis);

}  // namespace muster
