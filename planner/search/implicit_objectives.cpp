#include "planner/search/implicit_objectives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "planner/compare/pairing.hpp"
#include "planner/objectives.hpp"

namespace muster::planning {
namespace {

constexpr double kMostOfOneWorkload = 0.1;

// The lowest mean of the metric among the clusters in `others` that leave no job in `scope` stuck.
// HUGE_VAL if there is no such cluster.
double lowest_mean_without_stuck(std::span<const HoldoutResult> others, const std::string& metric,
                                 const Scenario& scenario, WorkloadScope scope) {
  double least = HUGE_VAL;
  for (const HoldoutResult& other : others) {
    const Summary& summary = other.measurement.summary;
    const auto there = same_scope(scenario, scope, summary.compiled().scenario());
    if (there && summary.mean({"jobs", "stuck"}, *there) == 0)
      least = std::min(least, summary.mean({"jobs", metric}, *there));
  }
  return least;
}

Objective implicit_upper_bound(const std::string& metric, double bound, const Scenario& scenario,
                               WorkloadScope scope) {
  return {.origin = scenario.origin,
          .metric = parse_path("jobs." + metric, scenario.origin),
          .workload = scope ? std::optional(scenario.workloads[*scope].name) : std::nullopt,
          .bound = bound,
          .is_implicit = true};
}

}  // namespace

// One objective covers all jobs where it can. Otherwise each workload that needs one has its own.
std::vector<Objective> objectives_against_lost_jobs(const Summary& best,
                                                    std::span<const HoldoutResult> others) {
  const Scenario& scenario = best.compiled().scenario();
  std::vector<Objective> objectives;
  const auto guard = [&](const std::string& metric, double allowance, WorkloadScope scope) {
    const double least = lowest_mean_without_stuck(others, metric, scenario, scope);
    const double bound = std::ceil(least * 1000) / 1000 + allowance;
    if (best.mean({"jobs", metric}, scope) > bound)
      objectives.push_back(implicit_upper_bound(metric, bound, scenario, scope));
    return least != HUGE_VAL;
  };
  if (!guard("stuck", 0, std::nullopt)) {
    for (std::size_t workload = 0; workload < scenario.workloads.size(); ++workload)
      guard("stuck", 0, workload);
  }
  // Under concurrencyPolicy Forbid, a cluster that is too slow skips runs, and no job waits.
  const bool has_own_bound = std::ranges::any_of(scenario.objectives, [](const Objective& each) {
    return !each.is_implicit && each.metric.back().name == "skipped";
  });
  for (std::size_t workload = 0; workload < scenario.workloads.size(); ++workload) {
    if (has_own_bound || !scenario.workloads[workload].arrivals.starting_deadline) continue;
    const double due =
        best.mean({"jobs", "submitted"}, workload) + best.mean({"jobs", "skipped"}, workload);
    guard("skipped", std::ceil(due * kNegligibleShareLost), workload);
  }
  const std::vector<bool> may_fail = failures_allowed(best.compiled());
  const bool covered = std::ranges::count(may_fail, true) == 0 &&
                       guard("failedFraction", kNegligibleShareLost, std::nullopt);
  // All the jobs of a small workload can hide within the allowance of the whole.
  const double allowance = covered ? kMostOfOneWorkload : kNegligibleShareLost;
  if (covered && !objectives.empty()) return objectives;
  for (std::size_t workload = 0; workload < may_fail.size(); ++workload) {
    if (!may_fail[workload]) guard("failedFraction", allowance, workload);
  }
  return objectives;
}

std::vector<Objective> objectives_for_services(const Summary& best,
                                               std::span<const HoldoutResult> others) {
  const Origin& origin = best.compiled().scenario().origin;
  std::vector<Objective> objectives;
  for (const std::vector<std::string>& path : unbounded_services(best)) {
    double least = best.mean(path);
    for (const HoldoutResult& other : others) {
      const Summary& summary = other.measurement.summary;
      if (std::ranges::count(unbounded_services(summary), path) > 0)
        least = std::min(least, summary.mean(path));
    }
    const double bound = std::ceil(least * 1000) / 1000 + kNegligibleShareLost;
    if (best.mean(path) <= bound) continue;
    objectives.push_back(
        {.origin = origin,
         .metric = parse_path(fmt::format("services[\"{}\"].lackingFraction", path[1]), origin),
         .bound = bound,
         .is_implicit = true});
  }
  return objectives;
}

std::string why_added(const Objective& objective) {
  if (objective.metric.front().name == "services")
    return fmt::format(
        "the objectives as given allow a cluster on which the service {0} lacks more replicas, so "
        "muster added the objective services.{0}.lackingFraction <= {1:.3g}%; give your own to "
        "allow more",
        objective.metric[1].name, objective.bound * 100);
  const std::string whose = objective.workload ? " of " + *objective.workload : "";
  if (objective.metric.back().name == "stuck")
    return fmt::format(
        "the objectives as given allow a cluster that leaves some jobs waiting for good, so muster "
        "added the objective jobs.stuck{} <= 0",
        whose);
  if (objective.metric.back().name == "skipped")
    return fmt::format(
        "the objectives as given allow a cluster on which a schedule skips more runs, so muster "
        "added the objective jobs.skipped{} <= {:.3g}; give your own to allow more",
        whose, objective.bound);
  return fmt::format(
      "the objectives as given allow a cluster on which more jobs fail, so muster added the "
      "objective jobs.failedFraction{} <= {:.3g}%; give your own to allow more",
      whose, objective.bound * 100);
}

}  // namespace muster::planning
