#include "sim/metrics/workflow_statistics.hpp"

#include "sim/metrics/job_statistics.hpp"

namespace muster {

void WorkflowStatistics::count(const event::WorkflowEnded& ended, Millis now) {
  if (ended.submitted < scenario_->warmup) return;
  Runs& runs = runs_[ended.first_task];
  ++runs.submitted;
  if (!ended.critical_path.empty()) runs.turnarounds.push_back(now - ended.submitted);
  for (const std::size_t workload : ended.critical_path) ++times_critical_[workload];
}

void WorkflowStatistics::report(Metrics& metrics) {
  for (std::size_t workload = 0; workload < scenario_->workloads.size(); ++workload) {
    const std::optional<WorkflowTask>& task = scenario_->workloads[workload].task;
    if (!task) continue;
    Runs& runs = runs_[workload - task->position];
    const std::int64_t succeeded = std::ssize(runs.turnarounds);
    if (task->position == 0) {
      add_count(metrics, {"workflows", task->workflow, "submitted"}, runs.submitted);
      add_count(metrics, {"workflows", task->workflow, "succeeded"}, succeeded);
      add_times(metrics, {"workflows", task->workflow, "turnaround"}, runs.turnarounds);
    }
    metrics.push_back({.path = {"workflows", task->workflow, "criticalPath", task->name},
                       .value = fraction(times_critical_[workload], succeeded)});
  }
}

}  // namespace muster
