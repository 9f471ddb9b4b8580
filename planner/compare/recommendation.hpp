#pragma once

#include <cstdint>
#include <string>

#include "planner/compare/comparison.hpp"

namespace muster {

// The best of the base and its variants. It points into the comparison.
struct Recommendation {
  // The tests, in the order in which they are applied. Each drops the candidates that are clearly
  // behind on it, and leaves the rest to the next.
  enum class Merit : std::uint8_t {
    kFinishesJobs,
    // Applied again after the next, to smaller differences.
    kLosesFewestJobs,
    kMeetsObjectives,
    kClosestToObjectives,
    kCostsLeast,
    kQueuesLeast,
    kHighestGoodput,
    kShortestTurnaround,
    // Several candidates passed them all.
    kTies,
  };

  // Null if none can be judged.
  const ComparedVariant* best = nullptr;
  // The test that set it apart from the runner-up.
  Merit merit = Merit::kTies;
  // Without a best, the first variant.
  const ComparedVariant* runner_up = nullptr;
  // Whether any candidate was dropped for the jobs that it loses.
  bool some_lose_more_jobs = false;
  // Why there is no best, if cost would decide and cannot be compared.
  std::string doubt_about_costs;
};

[[nodiscard]] Recommendation recommend(const Comparison& comparison);

}  // namespace muster
