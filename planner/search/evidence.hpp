#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "planner/cost_basis.hpp"
#include "planner/search/window.hpp"
#include "planner/trials/trial_runner.hpp"

namespace muster::planning {

// No point gets more runs than these. One that is too near a bound for them is not taken.
inline constexpr int kMostSearchRuns = 128;
inline constexpr int kMostConfirmingRuns = 400;
// Fewer runs than this say little about their own spread.
inline constexpr int kRunsForASpread = 8;
// An excess that luck seldom explains: about twice the bound.
inline constexpr double kFarMiss = 0.7;

inline constexpr double kHoursPerMonth = 730;

// What every point of one plan is judged by.
struct Criteria {
  double confidence = 0;
  CostBasis basis = CostBasis::kWindow;
};

// From worst to best. The two in the middle need more runs.
enum class Feasibility : std::uint8_t { kFails, kLeansToFail, kLeansToPass, kPasses };

// One metric that an objective covers, over several runs.
struct Reading {
  // Into Scenario::objectives.
  std::size_t index = 0;
  Objective objective;
  std::optional<std::string> workload;
  Estimate estimate;
  // See ObjectiveResult.
  std::string unmeasured;

  // How far the mean is on the good side of the bound.
  [[nodiscard]] double room() const;
  // The figure that the mean does not pass, at that confidence.
  [[nodiscard]] std::optional<double> limit(double confidence) const;
  [[nodiscard]] bool met(double confidence) const;
  [[nodiscard]] bool clearly_missed() const;
  // How far the mean is past the bound, on a scale that is near to a logarithm of their ratio.
  [[nodiscard]] double excess() const;
  // Whether both are of one objective, workload and metric.
  [[nodiscard]] bool measures_the_same_as(const Reading& other) const;
};

// What some runs say about one point.
struct Evidence {
  Point point;
  std::vector<Setting> set;
  int runs = 0;
  std::vector<Reading> readings;
  // What a run was stopped for. It has no figures.
  std::optional<Reading> stopped_by;
  // What a plan minimises, seed by seed: the window's cost for a month, or the whole run's cost.
  // Empty if a run was stopped.
  std::vector<double> costs;
  // cost.total, and cost.perHour for a month.
  std::optional<double> total_cost;
  std::optional<double> monthly_bill;
  // The seed has made no difference to the jobs.
  bool repeats = false;
  // For each objective.
  std::vector<Feasibility> feasibilities;

  static Evidence of(Point point, const Change& change, const Measurement& measurement,
                     Criteria criteria);

  [[nodiscard]] Feasibility feasibility() const;
  // The objective's reading that is furthest past its bound. Null if a run was stopped.
  [[nodiscard]] const Reading* worst(std::size_t objective) const;
  // The same, or what a run was stopped for. Requires: it was for no other objective.
  [[nodiscard]] const Reading& culprit(std::size_t objective) const;
  // The reading of the same workload and metric as that of another point, or else the objective's
  // worst. Requires: no run was stopped.
  [[nodiscard]] const Reading& counterpart(const Reading& other) const;
  [[nodiscard]] double excess(std::size_t objective) const;
  // Of the objective that fares worst.
  [[nodiscard]] double excess() const;
  [[nodiscard]] double mean_cost() const;
  // The deviation of one run's cost, as a share of the mean.
  [[nodiscard]] double cost_spread() const;
  // Its cost over the other's, on the seeds that both have. Requires: both have costs.
  [[nodiscard]] double cost_ratio(const Evidence& other) const;
};

}  // namespace muster::planning
