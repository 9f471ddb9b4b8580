#include "sim/jobs/job_controller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/limits.hpp"

namespace muster {
namespace {

constexpr EventQueue::Id kNoEvent = kNo<EventQueue::Id>;

}  // namespace

JobController::JobController(World& world, Kubelet& kubelet, Waiting& waiting)
    : world_(&world),
      kubelet_(&kubelet),
      waiting_(&waiting),
      creator_(world),
      completions_(world),
      gates_(world.scenario().workloads.size() + 1) {}

void JobController::announce(const Job& job, const Event& event) const {
  if (!job.is_background()) world_->publish(event);
}

JobId JobController::add_job(const JobPlan& plan, std::int64_t number, Millis runtime,
                             std::optional<Millis> workflow_began) {
  const Workload& workload = *plan.workload;
  const bool background = workload.is_background();
  if (!background && ++live_ > limits::kLiveJobs) {
    throw InputError(workload.origin,
                     fmt::format("more than {} jobs would exist at once", limits::kLiveJobs),
                     "lower the load, or add nodes");
  }
  const JobPolicy& policy = workload.policy;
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
         .progress = Progress(runtime, plan.workers, policy.checkpoint, plan.job_template->phases),
         .pods = std::move(job.pods)};
  announce(job, event::JobSubmitted{job});
  if (workflow_began) apply_limits(job, workload.task->whole, *workflow_began);
  return id;
}

void JobController::apply_limits(Job& job, const JobPolicy& policy, Millis from) {
  if (policy.deadline) job.due = std::min(job.due, from + *policy.deadline);
  if (!policy.timeout || from + *policy.timeout >= job.cutoff) return;
  job.cutoff = from + *policy.timeout;
  world_->events.cancel(job.timeout);
  job.timeout = world_->events.schedule(std::max(world_->now, job.cutoff), EventKind::kJobTimeout,
                                        index_of(job.id));
}

JobId JobController::adopt(const JobPlan& plan) {
  const ExistingJob& existing = *plan.workload->existing;
  RandomStream random = world_->runtimes_of(*plan.workload);
  const Distribution runtime = plan.workload->policy.runtime.value_or(Fixed{kLongestDuration});
  const JobId id = add_job(plan, 1, draw(runtime, random), {});
  Job& job = world_->jobs[id];
  apply_limits(job, job.policy(), world_->now);
  ++gates_[plan.workload_index].active;
  job.attempts = 1;
  job.start_steps = 1;
  job.next_ordinal = static_cast<std::uint32_t>(existing.pods.size());
  if (plan.group != kNo<GroupSpecId>) {
    job.group = world_->cluster.create_group(plan.group, id, job.age_at(existing.created));
    if (plan.has_admitter() && existing.is_admitted)
      world_->cluster.set_admission(job.group, GroupPhase::kInqueue,
                                    {.admitted_at = existing.created});
    const GroupId gang = world_->cluster.placing_group(job.group);
    const bool has_phase =
        plan.has_admitter() ? existing.group && gang != job.group : existing.object() != nullptr;
    if (has_phase && !plan.has_task_groups)
      world_->cluster.set_phase(gang, existing.object()->phase);
  }
  update_stage(job);
  return id;
}

JobId JobController::submit(const JobPlan& plan, std::int64_t number, Millis runtime,
                            std::optional<Millis> workflow_began) {
  const JobId id = add_job(plan, number, runtime, workflow_began);
  release(id);
  return id;
}

JobId JobController::hold(const JobPlan& plan, std::int64_t number, Millis runtime) {
  const JobId id = add_job(plan, number, runtime, world_->now);
  set_stage(world_->jobs[id], Stage::kHeld);
  return id;
}

void JobController::release(JobId id) {
  Job& job = world_->jobs[id];
  apply_limits(job, job.policy(), world_->now);
  Gate& gate = gates_[job.plan->workload_index];
  if (gate.active < job.policy().max_concurrent.value_or(std::numeric_limits<int>::max())) {
    ++gate.active;
    begin_attempt(id);
  } else {
    gate.held.emplace_back(id, job.arrival);
    set_stage(job, Stage::kHeld);
  }
}

void JobController::begin_attempt(JobId id) {
  Job& job = world_->jobs[id];
  if (job.plan->workload->falls_back_after(job.failures())) {
    // Waiting is accounted by plan.
    set_stage(job, Stage::kVacant);
    job.plan = &world_->compiled->plan(job.plan->workload_index, 1);
  }
  const JobPlan& plan = *job.plan;
  ++job.attempts;
  announce(job, event::AttemptBegan{job});
  if (plan.group != kNo<GroupSpecId>) {
    job.group = world_->cluster.create_group(plan.group, id, job.age_at(world_->now));
  }
  set_stage(job, Stage::kPlacement);
  if (!plan.pods_await_admission) creator_.create_next_step(id);
  update_stage(job);
}

void JobController::fail_if_broken(JobId id, PodEnding cause) {
  Job& job = world_->jobs[id];
  if (job.fate < Reaction::kFailAttempt) return;
  announce(job, event::AttemptFailed{job, cause});
  if (job.fate == Reaction::kFailJob) {
    end(id, JobResult::kFailed);
  } else {
    end_attempt(id, PodEnding::kDeleted, false);
    set_stage(job, Stage::kRetry);
  }
}

// A new attempt, whose pods have the same names, waits for the last one's to go.
void JobController::pod_gone(JobId id) {
  Job& job = world_->jobs[id];
  creator_.pod_gone();
  if (job.allocator) reconcile_at(id, world_->now);
  if (job.pods_in_cluster > 0) return;
  if (job.stage == Stage::kRetry) {
    reconcile_at(id, world_->now + job.plan->workload->delay_after(job.failures()));
  } else if (job.stage == Stage::kEnded) {
    world_->events.cancel(job.reconcile);
    job.stage = Stage::kVacant;
    world_->jobs.release(id);
  }
}

void JobController::finish(JobId id) {
  Job& job = world_->jobs[id];
  job.finish = kNoEvent;
  job.progress.set_pace(world_->now, 0);
  if (job.replay) job.replay->reach(world_->now);
  if (job.plan->job_template->completions ||
      (job.replay ? job.replay->complete() : job.progress.complete())) {
    job.started = std::min(job.started, world_->now);
    end(id, JobResult::kSucceeded);
    return;
  }
  update_pace(id);
  reconcile_at(id, world_->now);
}

void JobController::time_out(JobId id) {
  Job& job = world_->jobs[id];
  job.timeout = kNoEvent;
  job.failure = FailureCause::kTimeout;
  job.progress.set_pace(world_->now, 0);
  job.work_lost += job.replay ? job.replay->abandon(world_->now) : job.progress.abandon();
  end(id, JobResult::kTimedOut);
}

void JobController::reconcile(JobId id) {
  Job& job = world_->jobs[id];
  job.reconcile = kNoEvent;
  if (job.stage == Stage::kHeld || job.stage == Stage::kRetry) {
    begin_attempt(id);
  } else if (job.stage == Stage::kEnded) {
    clean_up(id);
  } else {
    tend_attempt(id);
  }
}

// Only the earliest request is kept, so each reconciliation asks again for what is still to come.
void JobController::reconcile_at(JobId id, Millis time) {
  Job& job = world_->jobs[id];
  if (time == kNever || (job.reconcile != kNoEvent && job.reconcile_time <= time)) return;
  world_->events.cancel(job.reconcile);
  job.reconcile = world_->events.schedule(time, EventKind::kJobReconcile, index_of(id));
  job.reconcile_time = time;
}

void JobController::set_stage(Job& job, Stage stage) {
  if (stage == job.stage) return;
  waiting_->move(job, stage, world_->now);
  job.ran = job.time_running(world_->now);
  job.stage_began = world_->now;
  job.stage = stage;
}

void JobController::end_attempt(JobId id, PodEnding ending, bool last) {
  Job& job = world_->jobs[id];
  if (job.group != kNo<GroupId>) prefetch(world_->cluster[job.group]);
  kubelet_->expect(job.pods);
  world_->events.cancel(job.finish);
  world_->events.cancel(job.reconcile);
  if (job.placeholders > 0 && job.group != kNo<GroupId>) remove_placeholders(job);
  if (job.group != kNo<GroupId>) world_->cluster.remove_group(job.group);
  if (job.plan->job_template->completions) job.work_lost += completions_.forget(id);
  for (const PodId each : job.pods) {
    const Pod& pod = world_->cluster[each];
    const Role& role = *job.role_of(pod).role;
    if (pod.phase == PodPhase::kTerminating) continue;
    // A gang's pods exit by themselves, but a driver deletes its executors.
    const bool exits = job.plan->minimum.coordinators == 0 || role.kind == RoleKind::kCoordinator;
    if (last && role.lingers > 0 && pod.held()) {
      job.leftovers.push_back(world_->cluster.ref(each));
      if (role.lingers != kNever) reconcile_at(id, world_->now + role.lingers);
    } else if (exits && ending == PodEnding::kSucceeded) {
      kubelet_->remove(each, ending);
    } else {
      kubelet_->shut_down(each, ending);
    }
  }
  job.forget_attempt();
}

void JobController::remove_placeholders(const Job& job) {
  for (const PodId each :
       std::vector(world_->cluster[world_->cluster.placing_group(job.group)].pods)) {
    const Pod& pod = world_->cluster[each];
    if (job.role_of(pod).is_placeholder && pod.phase != PodPhase::kTerminating)
      kubelet_->remove(each, PodEnding::kDeleted);
  }
}

void JobController::end(JobId id, JobResult result) {
  Job& job = world_->jobs[id];
  const bool succeeded = result == JobResult::kSucceeded;
  const bool had_slot = job.stage != Stage::kHeld || job.reconcile != kNoEvent;
  const Refusal waiting = result == JobResult::kTimedOut ? waiting_->reason_of(job) : Refusal{};
  WorkDone work = work_done(id, world_->now);
  if (!succeeded) work.kept = work.checkpoints.kept = 0;
  world_->events.cancel(job.timeout);
  end_attempt(id, succeeded ? PodEnding::kSucceeded : PodEnding::kDeleted,
              result != JobResult::kTimedOut);
  job.result = result;
  set_stage(job, Stage::kEnded);
  live_ -= job.is_background() ? 0 : 1;
  announce(job, event::JobEnded{job, (succeeded ? world_->now : kNever) > job.due, waiting, work});
  if (had_slot) release_held(gates_[job.plan->workload_index]);
  pod_gone(id);
}

WorkDone JobController::work_done(JobId id, Millis now) {
  const Job& job = world_->jobs[id];
  if (job.plan->job_template->completions) return completions_.work_done(id, now);
  if (!job.plan->job_template->stages) return job.progress.work_done(now);
  const auto runtime = static_cast<double>(job.runtime);
  return {.needed = runtime, .kept = job.replay ? runtime * job.replay->share_done(now) : 0};
}

void JobController::clean_up(JobId id) {
  const Cluster& cluster = world_->cluster;
  for (const PodRef pod : std::exchange(world_->jobs[id].leftovers, {})) {
    if (cluster.is(pod, PodPhase::kBound) || cluster.is(pod, PodPhase::kRunning))
      kubelet_->shut_down(pod.id, PodEnding::kDeleted);
  }
  pod_gone(id);
}

void JobController::release_held(Gate& gate) {
  for (; !gate.held.empty(); gate.held.pop_front()) {
    const auto [id, arrival] = gate.held.front();
    if (world_->jobs[id].arrival != arrival || world_->jobs[id].stage != Stage::kHeld) continue;
    gate.held.pop_front();
    reconcile_at(id, world_->now);
    return;
  }
  --gate.active;
}

void JobController::close(bool for_good) {
  std::vector<std::pair<Job*, Refusal>> left;
  for (Job& job : world_->jobs) {
    if (job.live()) left.emplace_back(&job, waiting_->reason_of(job));
  }
  std::ranges::sort(left, {}, [](const auto& each) { return each.first->arrival; });
  for (const auto& [job, waiting] : left) {
    const bool late = (for_good ? kNever : world_->now + 1) > job->due;
    set_stage(*job, Stage::kEnded);
    announce(*job, event::JobEnded{*job, late, waiting, work_done(job->id, world_->now)});
  }
}

}  // namespace muster
