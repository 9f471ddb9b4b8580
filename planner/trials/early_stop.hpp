#pragma once

#include <vector>

#include "planner/trials/upper_bound.hpp"

namespace muster {

// Ends a run once a metric is sure to come out above kHopeless times its objective's bound.
//
// A single run may miss a bound that the mean keeps. But no metric is negative, so by Markov's
// inequality at most one run in kHopeless goes this far where the mean is within the bound.
class EarlyStop final : public Observer {
 public:
  static constexpr int kHopeless = 20;

  // What `observe` throws.
  struct Stopped {
    // Into Scenario::objectives.
    std::size_t objective;
    Scope scope;
  };

  // For the run with that seed.
  EarlyStop(const CompiledScenario& compiled, std::uint64_t seed);

  void observe(Millis now, const Event& event) override;

 private:
  // Each job that ends spends some of an allowance.
  struct Account {
    UpperBound upper_bound;
    double allowance = 0;
  };

  std::vector<Account> accounts_;
};

}  // namespace muster
