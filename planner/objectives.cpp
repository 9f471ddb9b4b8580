#include "planner/objectives.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/text.hpp"
#include "planner/trials/slices.hpp"

namespace muster {
namespace {

bool leads_to(const Path& path, const std::vector<std::string>& names) {
  return std::ranges::equal(path, names, [](const PathStep& step, const std::string& name) {
    return step.kind == PathStep::Kind::kEvery || step.name == name;
  });
}

[[noreturn]] void refuse_metric(const Objective& objective, const Estimates& estimates) {
  std::vector<std::string> typed;
  for (const PathStep& step : objective.metric)
    typed.push_back(step.name.empty() ? "*" : step.name);
  std::vector<std::string> known;
  for (const Estimate& estimate : estimates) known.push_back(format_path(estimate.path));
  const std::string name = joined(typed, ".");
  throw InputError(
      objective.origin,
      (objective.workload ? "a workload has no metric " : "there is no metric ") + in_quotes(name),
      suggestion(name, known));
}

void check_bound(const Objective& objective, const Estimate& estimate) {
  const bool time = estimate.unit == MetricUnit::kSeconds;
  if (objective.written_as == Objective::Bound::kNumber ||
      time == (objective.written_as == Objective::Bound::kDuration))
    return;
  throw InputError(objective.origin,
                   format_path(estimate.path) + (time ? " is a time" : " is not a time"),
                   time ? "give its bound as a duration" : "give its bound as a plain number");
}

// The mean number of jobs in `state`, among those that the result's metric covers.
double jobs_in(const std::string& state, const ObjectiveResult& result, const Summary& summary) {
  const std::vector<std::string>& path = result.estimate->path;
  if (path.front() != "workflows") {
    std::vector<std::string> prefix = JobSlice::of(result.objective->metric, {}).prefix;
    prefix.insert(prefix.end(), {"jobs", state});
    return summary.mean(prefix, result.workload);
  }
  const std::vector<Workload>& workloads = summary.compiled().scenario().workloads;
  double jobs = 0;
  for (std::size_t index = 0; index < workloads.size(); ++index) {
    const std::optional<WorkflowTask>& task = workloads[index].task;
    if (task && task->workflow == path[1]) jobs += summary.mean({"jobs", state}, index);
  }
  return jobs;
}

// An upper bound on the mean number of the result's jobs that fail with no objective to allow it.
double unallowed_failures(const ObjectiveResult& result, const Summary& summary,
                          const std::vector<bool>& allowed) {
  const double failed = jobs_in("failed", result, summary);
  if (failed == 0) return 0;
  if (result.workload) return allowed[*result.workload] ? 0 : failed;
  double unallowed = 0;
  for (std::size_t workload = 0; workload < allowed.size(); ++workload)
    unallowed += allowed[workload] ? 0 : summary.mean({"jobs", "failed"}, workload);
  return std::min(failed, unallowed);
}

// Why a metric's value cannot be trusted, or empty. Without this check, the cheapest way to have no
// job wait, fail or take long would be to run none.
std::string_view why_unmeasured(const ObjectiveResult& result, const Summary& summary,
                                const std::vector<bool>& may_fail) {
  constexpr std::string_view kNeverStarted = "a job never started";
  const std::vector<std::string>& path = result.estimate->path;
  const auto metric = std::span(path).subspan(
      path.front() == "workflows" ? 2 : JobSlice::of(result.objective->metric, {}).prefix.size());
  const auto jobs = [&](const std::string& state) { return jobs_in(state, result, summary); };
  const std::string& metric_group = metric.front();
  const bool of_waiting = metric_group == "queued" || metric_group == "goodput";
  const bool of_endings =
      metric_group == "turnaround" || metric_group == "makespan" || metric_group == "timeSpent";
  const bool of_failures = metric_group == "jobs" && metric[1].starts_with("failed");
  if ((metric_group == "wait" || of_waiting) && jobs("neverStarted") > 0) return kNeverStarted;
  if ((of_waiting || of_endings || of_failures) && jobs("stuck") > 0)
    return jobs("neverStarted") >= jobs("stuck") ? kNeverStarted : "a job was left waiting";
  const double may_be_unfinished = of_failures ? 0.5 : tail_of(metric.back()).value_or(0);
  if ((of_endings || of_failures) && jobs("unfinished") > may_be_unfinished * jobs("submitted"))
    return "the drain ended before the jobs did";
  const double may_be_missing = tail_of(metric.back()).value_or(kNegligibleShareLost);
  if (of_endings &&
      unallowed_failures(result, summary, may_fail) > may_be_missing * jobs("submitted"))
    return "it leaves out jobs that failed";
  return result.estimate->sample.size() < summary.runs() ? "a run gave no value" : "";
}

ObjectiveResult evaluate_objective(const Objective& objective, WorkloadScope scope,
                                   const Estimate& estimate, const Summary& summary,
                                   const std::vector<bool>& may_fail) {
  check_bound(objective, estimate);
  ObjectiveResult result{&objective, scope, &estimate};
  result.unmeasured = why_unmeasured(result, summary, may_fail);
  result.met =
      result.unmeasured.empty() && slack_of(objective, estimate.sample.mean().value_or(NAN)) >= 0;
  return result;
}

}  // namespace

// A figure that equals the bound must not miss it by a rounding error.
double slack_of(const Objective& objective, double figure) {
  const double slack = objective.at_most ? objective.bound - figure : figure - objective.bound;
  return slack + 1e-12 * std::abs(objective.bound);
}

std::optional<double> tail_of(std::string_view statistic) {
  if (statistic == "max") return 0;
  const auto percent =
      statistic.starts_with('p') ? parse_number(statistic.substr(1)) : std::nullopt;
  return percent ? std::optional(1 - *percent / 100) : std::nullopt;
}

std::vector<std::vector<std::string>> unbounded_services(const Summary& summary) {
  const auto is_on_services = [](const Objective& each) {
    return !each.is_implicit && each.metric.front().name == "services";
  };
  std::vector<std::vector<std::string>> paths;
  if (std::ranges::any_of(summary.compiled().scenario().objectives, is_on_services)) return paths;
  for (const Estimate& estimate : summary.estimates()) {
    if (estimate.path.back() == "lackingFraction") paths.push_back(estimate.path);
  }
  return paths;
}

std::vector<bool> failures_allowed(const CompiledScenario& compiled) {
  const Scenario& scenario = compiled.scenario();
  std::vector<bool> allowed(scenario.workloads.size());
  for (const Objective& objective : scenario.objectives) {
    const JobSlice slice = JobSlice::of(objective.metric, objective.origin);
    const auto metric = std::span(objective.metric).subspan(slice.prefix.size());
    if (objective.is_implicit || metric.size() != 2 || metric[0].name != "jobs") continue;
    const std::string& count = metric[1].name;
    const bool of_failures = count.starts_with("failed") || count == "succeeded";
    for (const JobPlan& plan : compiled.plans()) {
      const Workload& workload = *plan.workload;
      if (workload.is_background() || !slice.holds(workload, *plan.job_template, plan.queue))
        continue;
      const bool has_deadline =
          workload.policy.deadline || (workload.task && workload.task->whole.deadline);
      if ((of_failures || (count.starts_with("late") && has_deadline)) &&
          glob_matches(objective.workload.value_or("*"), workload.name))
        allowed[plan.workload_index] = true;
    }
  }
  return allowed;
}

std::vector<ObjectiveResult> evaluate_objectives(const Summary& summary) {
  const Scenario& scenario = summary.compiled().scenario();
  const std::vector<bool> may_fail = failures_allowed(summary.compiled());
  std::vector<ObjectiveResult> results;
  for (const Objective& objective : scenario.objectives) {
    const std::size_t before = results.size();
    const std::vector<WorkloadScope> scopes = scopes_of(objective, scenario);
    for (const WorkloadScope& scope : scopes) {
      for (const Estimate& estimate : summary.estimates(scope)) {
        if (!leads_to(objective.metric, estimate.path)) continue;
        results.push_back(evaluate_objective(objective, scope, estimate, summary, may_fail));
      }
    }
    if (results.size() == before) refuse_metric(objective, summary.estimates(scopes.front()));
  }
  return results;
}

bool meets_objectives(const Summary& summary) {
  return std::ranges::all_of(evaluate_objectives(summary), &ObjectiveResult::met);
}

}  // namespace muster
