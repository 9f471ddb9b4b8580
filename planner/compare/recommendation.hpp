#pragma once

#include <cstdint>
#include <string>

#include "planner/compare/comparison.hpp"

namespace muster {

// The best among the base and its variants. The pointers refer into the Comparison.
struct Recommendation {
  // The rules, in the order in which they are applied. Each drops the candidates that are clearly
  // behind, and passes the rest to the next.
  enum class RankingRule : std::uint8_t {
    kFinishesJobs,
    // Applied once more after kMeetsObjectives, then with no tolerance.
    kLosesFewestJobs,
    kKeepsServicesUp,
    kMeetsObjectives,
    kClosestToObjectives,
    kCostsLeast,
    kQueuesLeast,
    kHighestGoodput,
    kShortestTurnaround,
    // Several candidates passed every rule.
    kTies,
  };

  // Null if no candidate can be judged.
  const ComparedVariant* best = nullptr;
  // The rule that separated the best from the runner-up.
  RankingRule rule = RankingRule::kTies;
  // If there is no best, this is the first variant.
  const ComparedVariant* runner_up = nullptr;
  // Whether any candidate was dropped for the jobs that it loses.
  bool some_lose_more_jobs = false;
  // Whether any was dropped for the replicas that its services lack.
  bool some_lack_replicas = false;
  // Why there is no best, if cost would decide and cannot be compared.
  std::string why_costs_incomparable;
};

[[nodiscard]] Recommendation recommend(const Comparison& comparison);

}  // namespace muster
