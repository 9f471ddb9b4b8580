#include "sim/jobs/submission/submitter.hpp"

#include <algorithm>

namespace muster {

Submitter::Submitter(RunState& world, JobIntake& jobs, Workflows& workflows, std::uint64_t seed)
    : world_(&world),
      jobs_(&jobs),
      workflows_(&workflows),
      horizon_(world.scenario().horizon.value_or(1)) {
  for (const Workload& workload : world.scenario().workloads) {
    ArrivalGenerator arrivals = world.compiled->arrivals(sources_.size(), seed);
    sources_.push_back({arrivals, world.runtimes_of(workload)});
    if (world.scenario().horizon) continue;
    while (const auto submission = arrivals.next()) {
      horizon_ = std::max(horizon_, submission->time + 1);
    }
  }
}

void Submitter::start() {
  for (const JobPlan& plan : world_->compiled->plans()) {
    if (plan.workload->endless && plan.workload->is_background())
      jobs_->submit(plan, 1, kLongestDuration);
  }
  for (std::uint32_t workload = 0; workload < sources_.size(); ++workload) {
    // Only a workflow's first task has arrivals. Workflows submits the other tasks.
    const std::optional<WorkflowTask>& task = world_->scenario().workloads[workload].task;
    if (!task || task->position == 0) schedule_next(workload);
  }
}

void Submitter::schedule_next(std::uint32_t workload) {
  Source& source = sources_[workload];
  const auto next = source.arrivals.next();
  if (!next || next->time >= horizon_) return;
  source.next = *next;
  world_->events.schedule(next->time, EventKind::kArrival, workload);
}

void Submitter::submit_next(std::uint32_t workload) {
  Source& source = sources_[workload];
  const JobPlan& plan = world_->compiled->plan(workload, source.next.job_template);
  RandomStream random = source.runtimes.branch(++source.submitted);
  const auto& modelled = plan.workload->policy.runtime;
  if (plan.workload->task) {
    workflows_->submit(workload, source.submitted);
  } else {
    jobs_->submit(plan, source.submitted,
                  modelled ? draw(*modelled, random) : source.next.runtime.value_or(0));
  }
  schedule_next(workload);
}

}  // namespace muster
