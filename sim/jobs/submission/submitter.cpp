#include "sim/jobs/submission/submitter.hpp"

#include <algorithm>
#include <utility>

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
    if (plan.workload->endless && plan.workload->is_background() &&
        plan.workload->replica_of.empty())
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
  const Scenario& scenario = world_->scenario();
  const Workload& spec = scenario.workloads[workload];
  if (source.missed && std::exchange(source.catches_up, false)) {
    const Submission late = *source.missed;
    source.skipped -= late.time >= scenario.warmup ? 1 : 0;
    submit(workload, late);
    return;
  }
  if (spec.arrivals.starting_deadline && source.active >= spec.policy.max_concurrent.value_or(1)) {
    source.missed = source.next;
    source.skipped += source.next.time >= scenario.warmup ? 1 : 0;
  } else {
    submit(workload, source.next);
  }
  schedule_next(workload);
}

void Submitter::submit(std::uint32_t workload, const Submission& submission) {
  Source& source = sources_[workload];
  const JobPlan& plan = world_->compiled->plan(workload, submission.job_template);
  RandomStream random = source.runtimes.branch(++source.submitted);
  const auto& modelled = plan.workload->policy.runtime;
  source.active += plan.workload->arrivals.starting_deadline ? 1 : 0;
  source.missed.reset();
  if (plan.workload->task) {
    workflows_->submit(workload, source.submitted);
  } else {
    jobs_->submit(plan, source.submitted,
                  modelled ? draw(*modelled, random) : submission.runtime.value_or(0));
  }
}

void Submitter::observe(Millis now, const Event& event) {
  std::size_t workload = 0;
  if (const auto* run = std::get_if<event::WorkflowEnded>(&event)) {
    workload = run->first_task;
  } else if (const auto* ended = std::get_if<event::JobEnded>(&event);
             ended != nullptr && !ended->job.is_background() && !ended->job.plan->workload->task) {
    workload = ended->job.plan->workload_index;
  } else {
    return;
  }
  const std::optional<Millis> deadline =
      world_->scenario().workloads[workload].arrivals.starting_deadline;
  if (!deadline) return;
  Source& source = sources_[workload];
  --source.active;
  if (!source.missed || source.catches_up || now >= horizon_ ||
      now - source.missed->time > *deadline)
    return;
  // A run that is due at this very moment takes the place of the missed one.
  if (source.next.time == now && source.missed->time < now) return;
  source.catches_up = true;
  world_->events.schedule(now, EventKind::kArrival, static_cast<std::uint32_t>(workload));
}

}  // namespace muster
