#include "sim/jobs/submission/job_intake.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"

namespace muster {

JobIntake::JobIntake(RunState& world, WorkModels& work, JobStateTracker& states,
                     AttemptController& attempts)
    : world_(&world),
      work_(&work),
      states_(&states),
      attempts_(&attempts),
      limits_(world.scenario().workloads.size() + 1) {}

JobId JobIntake::submit(const JobPlan& plan, std::int64_t number, Millis runtime,
                        std::optional<WorkflowRun> run) {
  Job& job = add_job(plan, number, runtime, run ? std::optional(run->submitted) : std::nullopt);
  release(job.id);
  if (run) job.earliest_start = run->earliest_task_start;
  return job.id;
}

JobId JobIntake::hold(const JobPlan& plan, std::int64_t number, Millis runtime) {
  Job& job = add_job(plan, number, runtime, world_->now);
  states_->set(job, JobState::kHeld);
  return job.id;
}

void JobIntake::release(JobId id) {
  Job& job = world_->jobs[id];
  apply_limits(job, job.policy(), world_->now);
  if (limits_[job.plan->workload_index].acquire({id, job.arrival}, job.policy().max_concurrent)) {
    attempts_->begin(job);
  } else {
    states_->set(job, JobState::kHeld);
  }
}

JobId JobIntake::adopt(const JobPlan& plan) {
  RandomStream random = world_->runtimes_of(*plan.workload);
  const Distribution runtime =
      plan.workload->policy.runtime.value_or(FixedDuration{kLongestDuration});
  Job& job = add_job(plan, 1, draw(runtime, random), {});
  apply_limits(job, job.policy(), world_->now);
  limits_[plan.workload_index].force_acquire();
  attempts_->adopt(job);
  return job.id;
}

void JobIntake::job_ended(const Job& job, bool had_permit) {
  live_ -= job.is_background() ? 0 : 1;
  if (!job.plan->workload->replica_of.empty()) replica_ended_(job);
  if (!had_permit) return;
  const auto next = limits_[job.plan->workload_index].release([&](const HeldJob& held) {
    const Job& other = world_->jobs[held.first];
    return other.arrival == held.second && other.state() == JobState::kHeld;
  });
  if (next) world_->request_reconcile(world_->jobs[next->first], world_->now);
}

Job& JobIntake::add_job(const JobPlan& plan, std::int64_t number, Millis runtime,
                        std::optional<Millis> workflow_began) {
  const Workload& workload = *plan.workload;
  const bool background = workload.is_background();
  if (!background && ++live_ > limits::kLiveJobs) {
    throw InputError(workload.origin,
                     fmt::format("more than {} jobs would exist at once", limits::kLiveJobs),
                     "lower the load, or add nodes");
  }
  const Millis now = world_->now;
  const JobId id = world_->jobs.acquire();
  Job& job = world_->jobs[id];
  job = {.id = id,
         .plan = &plan,
         .number = number,
         .arrival = arrivals_++,
         .submitted = now,
         .earliest_start = now,
         .runtime = runtime,
         .measured = !background && workflow_began.value_or(now) >= world_->scenario().warmup,
         .attempt = Attempt::reusing(job.attempt)};
  work_->of(job).job_submitted(job);
  world_->publish_unless_background(job, event::JobSubmitted{job});
  if (workflow_began) apply_limits(job, workload.task->whole, *workflow_began);
  return job;
}

void JobIntake::apply_limits(Job& job, const JobPolicy& policy, Millis from) {
  if (policy.deadline) job.deadline = std::min(job.deadline, from + *policy.deadline);
  if (!policy.timeout || from + *policy.timeout >= job.timeout_at) return;
  job.timeout_at = from + *policy.timeout;
  job.timers.set_timeout(world_->events, job.id, std::max(world_->now, job.timeout_at));
}

}  // namespace muster
