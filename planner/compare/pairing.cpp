#include "planner/compare/pairing.hpp"

#include <algorithm>
#include <cmath>

namespace muster {
namespace {

// Where the scope's metrics begin in TrialResult::figures.
std::size_t offset_of(const Summary& summary, WorkloadScope scope) {
  std::size_t offset = scope ? summary.estimates().size() : 0;
  for (std::size_t each = 0; each < scope.value_or(0); ++each) {
    offset += summary.estimates(each).size();
  }
  return offset;
}

}  // namespace

std::optional<WorkloadScope> same_scope(const Scenario& from, WorkloadScope scope,
                                        const Scenario& to) {
  if (!scope) return std::make_optional(scope);
  const auto found = std::ranges::find(to.workloads, from.workloads[*scope].name, &Workload::name);
  if (found == to.workloads.end()) return std::nullopt;
  return WorkloadScope(found - to.workloads.begin());
}

std::vector<double> figures_of(const Measurement& measurement, WorkloadScope scope,
                               const std::vector<std::string>& path) {
  const Estimates& estimates = measurement.summary.estimates(scope);
  const auto found = std::ranges::find(estimates, path, &Estimate::path);
  const std::size_t at = offset_of(measurement.summary, scope) + (found - estimates.begin());
  std::vector<double> figures;
  figures.reserve(measurement.trials.size());
  for (const TrialResult* trial : measurement.trials) {
    figures.push_back(found == estimates.end() ? NAN : trial->figures[at]);
  }
  return figures;
}

Estimates paired_deltas(const Measurement& base, const Measurement& other, WorkloadScope scope) {
  const auto in_base = same_scope(other.compiled->scenario(), scope, base.compiled->scenario());
  Estimates deltas;
  for (const Estimate& estimate : other.summary.estimates(scope)) {
    Estimate& delta = deltas.emplace_back(Estimate{estimate.path, estimate.unit});
    if (!in_base) continue;
    const std::vector<double> before = figures_of(base, *in_base, estimate.path);
    const std::vector<double> after = figures_of(other, scope, estimate.path);
    for (std::size_t run = 0; run < std::min(before.size(), after.size()); ++run) {
      if (const double step = after[run] - before[run]; !std::isnan(step)) delta.sample.add(step);
    }
  }
  return deltas;
}

}  // namespace muster
