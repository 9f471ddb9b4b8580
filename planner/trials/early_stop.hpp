#pragma once

#include <vector>

#include "planner/trials/upper_bound.hpp"

namespace muster {

// Ends a run once a metric is sure to come out above kStopFactor times its objective's bound.
//
// A single run may miss a bound that the mean keeps. But no metric is negative, so by Markov's
// inequality at most one run in kStopFactor goes this far where the mean is within the bound.
class EarlyStop final : public Observer {
 public:
  static constexpr int kStopFactor = 20;

  // What `observe` throws.
  struct Stopped {
    // An index into Scenario::objectives.
    std::size_t objective;
    WorkloadScope scope;
  };

  // For the run with that seed.
  EarlyStop(const CompiledScenario& compiled, std::uint64_t seed);

  void observe(Millis now, const Event& event) override;

 private:
  // Each job that ends uses up some of `allowance`, and the run stops when that turns negative.
  struct StopRule {
    UpperBound upper_bound;
    double allowance = 0;
  };

  std::vector<StopRule> rules_;
};

}  // namespace muster
