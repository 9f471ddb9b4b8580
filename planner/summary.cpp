#include "planner/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "planner/trials/slices.hpp"

namespace muster {
namespace {

Estimates shaped_like(const Metrics& metrics) {
  Estimates estimates;
  for (const Metric& metric : metrics) estimates.push_back({metric.path, metric.unit});
  return estimates;
}

void add_run(Estimates& estimates, const Metrics& metrics) {
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    if (const auto& value = metrics[i].value) estimates[i].sample.add(*value);
  }
}

void add_waits(WaitingTimes& sum, const WaitingTimes& more) {
  for (const auto& [why, time] : more) sum[why] += time;
}

// The times of one workload, or else of all.
WaitingTimes times_of(const std::vector<WaitingTimes>& table, std::optional<std::size_t> workload) {
  if (workload) return table[*workload];
  WaitingTimes sum;
  for (const WaitingTimes& each : table) add_waits(sum, each);
  return sum;
}

}  // namespace

const Estimate& estimate_at(const Estimates& estimates, const std::vector<std::string>& path) {
  const auto found = std::ranges::find(estimates, path, &Estimate::path);
  assert(found != estimates.end());
  return *found;
}

Summary::Summary(const CompiledScenario& compiled) : compiled_(&compiled) {
  const Outcome shape = shape_of_outcomes(compiled);
  overall_ = shaped_like(shape.metrics);
  for (const Metrics& metrics : shape.workloads) workloads_.push_back(shaped_like(metrics));
  const std::vector<WaitingTimes> blank(workloads_.size());
  times_ = {blank, blank, blank};
}

void Summary::add(Outcome outcome, std::uint64_t seed) {
  if (runs_++ == 0) first_seed_ = seed;
  runs_cut_short_ += outcome.cut_short ? 1 : 0;
  add_run(overall_, outcome.metrics);
  for (std::size_t workload = 0; workload < workloads_.size(); ++workload) {
    add_run(workloads_[workload], outcome.workloads[workload]);
    add_waits(times_.waiting[workload], outcome.waiting[workload]);
    add_waits(times_.below_size[workload], outcome.below_size[workload]);
    add_waits(times_.pods_lacking[workload], outcome.pods_lacking[workload]);
  }
  if (deadlocks_.empty()) {
    deadlocks_ = std::move(outcome.deadlocks);
    deadlock_seed_ = seed;
  }
}

std::vector<WaitingCause> Summary::waiting(std::optional<std::size_t> workload) const {
  return causes_in(times_of(times_.waiting, workload));
}

std::vector<WaitingCause> Summary::below_full_size(std::optional<std::size_t> workload) const {
  const WaitingTimes times = times_of(times_.below_size, workload);
  WaitingTimes pods = times_of(times_.pods_lacking, workload);
  std::vector<WaitingCause> causes = causes_in(times);
  for (WaitingCause& cause : causes) cause.pods_lacking = pods[cause.why] / times.at(cause.why);
  return causes;
}

std::vector<WaitingCause> Summary::causes_in(const WaitingTimes& times) const {
  double total = 0;
  for (const auto& [why, time] : times) total += time;
  std::vector<WaitingCause> causes;
  for (const auto& [why, time] : times)
    causes.push_back({why, time / kSecond / runs_, time / total});
  std::ranges::stable_sort(causes, std::greater(), &WaitingCause::seconds);
  return causes;
}

std::vector<std::string> Summary::warnings() const {
  const Scenario& scenario = compiled_->scenario();
  std::vector<std::string> warnings = scenario.notes.warnings();
  if (runs_cut_short_ > 0) {
    const std::string which =
        runs_ == 1 ? "the run" : fmt::format("{} of {} runs", runs_cut_short_, runs_);
    warnings.push_back(
        fmt::format("{} stopped {} after the horizon (drain) with jobs still under way", which,
                    format_duration(scenario.drain)));
  }
  if (scenario.warmup > 0 && estimate_at(overall_, {"jobs", "submitted"}).sample.mean() == 0) {
    warnings.emplace_back("no job arrived after the warmup, so none was measured");
  }
  return warnings;
}

}  // namespace muster
