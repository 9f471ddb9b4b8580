// The part of JobController that keeps one attempt's pods and pace in step.

#include <algorithm>

#include "sim/jobs/job_controller.hpp"

namespace muster {

void JobController::create_pod(PodOwner owner) {
  creator_.create(owner);
  update_stage(world_->jobs[owner.job]);
}

void JobController::retry_quotas() {
  for (const JobId id : creator_.retry_quotas()) update_stage(world_->jobs[id]);
}

void JobController::admitted(GroupId group) {
  const JobId id = world_->cluster[group].job;
  Job& job = world_->jobs[id];
  announce(job, event::GroupAdmitted{job});
  if (job.start_steps == 0) {
    if (group != job.group || !job.plan->pods_await_gang) creator_.create_next_step(id);
  } else if (job.suspensions > 0) {
    reconcile_at(id, world_->now);
  }
  update_stage(job);
}

void JobController::pod_bound(PodId pod) {
  Job& job = world_->job_of(pod);
  const RolePlan& role = job.role_of(world_->cluster[pod]);
  if (role.is_placeholder) return;
  ++job.held[role.role->kind];
  update_stage(job);
}

void JobController::pods_started(std::span<const PodId> pods) {
  for (std::size_t i = 0; i < pods.size(); ++i) {
    const Pod& pod = world_->cluster[pods[i]];
    const JobId id = pod.owner.job;
    Job& job = world_->jobs[id];
    // It lingers.
    if (!job.live()) continue;
    const JobTemplate& job_template = *job.plan->job_template;
    ++job.running[job.role_of(pod).role->kind];
    if (job_template.completions) completions_.pod_started(pods[i]);
    if (job.replay) job.replay->add_executor(world_->now, pods[i]);
    if (i + 1 < pods.size() && world_->cluster[pods[i + 1]].owner.job == id) continue;
    if (job_template.allocation && !job.allocator && job.running.coordinators > 0)
      start_driver(job);
    if (job.allocator || job.next_step_is_due()) reconcile_at(id, world_->now);
    update_pace(id);
  }
}

void JobController::start_driver(Job& job) {
  const JobTemplate& job_template = *job.plan->job_template;
  job.allocator.emplace(*job_template.allocation, job_template.workers(), world_->now);
  if (!job_template.stages) return;
  job.replay = std::make_unique<StageReplay>(job_template, job.runtime, world_->now);
  for (const PodId id : job.pods) {
    const Pod& pod = world_->cluster[id];
    if (pod.has_run && job.role_of(pod).role->kind == RoleKind::kWorker)
      job.replay->add_executor(world_->now, id);
  }
}

Millis JobController::pod_lost(PodId id, const Disruption& disruption) {
  const Pod& pod = world_->cluster[id];
  Job& job = world_->job_of(id);
  if (std::ranges::find(job.pods, id) == job.pods.end()) return 0;
  strike_off(job, id);
  const bool was_running = job.stage == Stage::kRunning;
  const Millis ran_for = world_->now - pod.bound_at - world_->scenario().timing.pod_startup;
  const DisruptionEffect effect =
      job.plan->job_template->completions
          ? completions_.lose(id, disruption)
          : apply_disruption(job, id, pod, disruption, world_->now, ran_for);
  job.fate = effect.reaction;
  job.failure = failure_cause_of(disruption.cause);
  job.work_lost += effect.work_lost;
  if (job.fate < Reaction::kFailAttempt) {
    replace(job, pod);
    reconcile_at(pod.owner.job, world_->now);
    update_pace(pod.owner.job);
  }
  const bool is_stopped =
      job.fate != Reaction::kReplace || (was_running && job.stage != Stage::kRunning);
  if (disruption.cause == PodEnding::kPreempted && is_stopped) job.count_eviction(world_->now);
  return job.is_background() ? 0 : effect.work_lost;
}

void JobController::strike_off(Job& job, PodId id) {
  const Pod& pod = world_->cluster[id];
  const RoleKind kind = job.role_of(pod).role->kind;
  job.pods.erase(std::ranges::find(job.pods, id));
  job.held[kind] -= pod.node == kNo<NodeId> ? 0 : 1;
  job.running[kind] -= pod.has_run ? 1 : 0;
}

// Executors and pieces are asked for by their own rules.
void JobController::replace(Job& job, const Pod& pod) {
  const JobTemplate& job_template = *job.plan->job_template;
  if (job_template.allocation || job_template.completions || job.is_daemon() ||
      !job.role_of(pod).has_scheduler)
    return;
  PodOwner successor = pod.owner;
  if (job.plan->workload->existing && !job_template.shortfall_fails)
    successor.ordinal = job.next_ordinal++;
  job.missing.push_back(successor);
}

void JobController::finish_completion(PodId pod) {
  const JobId id = world_->cluster[pod].owner.job;
  strike_off(world_->jobs[id], pod);
  completions_.finish(pod);
  kubelet_->remove(pod, PodEnding::kSucceeded);
  creator_.pod_gone();
  reconcile_at(id, world_->now);
  update_pace(id);
}

void JobController::tend_attempt(JobId id) {
  Job& job = world_->jobs[id];
  if (job.next_step_is_due()) creator_.create_next_step(id);
  if (job.plan->job_template->completions) reconcile_at(id, completions_.call_up(id));
  creator_.create_missing(id);
  if (job.allocator) allocate(id);
  update_stage(job);
}

void JobController::allocate(JobId id) {
  Job& job = world_->jobs[id];
  const int pods = static_cast<int>(job.pods.size());
  const Allocator::Order order = job.allocator->review(
      world_->now, {.pending = pods + static_cast<int>(job.missing.size()) - job.running.all(),
                    .running = job.running.workers,
                    .terminating = job.pods_in_cluster - job.placeholders - pods,
                    .demand = job.replay ? job.replay->demand() : job.progress.width()});
  creator_.create_more(id, order.create);
  dismiss_workers(job, order.dismiss);
  reconcile_at(id, order.review_at);
  if (order.dismiss > 0 || !job.has_run) update_pace(id);
}

// The newest go first, and those that do not run before those that do.
void JobController::dismiss_workers(Job& job, int count) {
  for (; count > 0 && !job.missing.empty(); --count) job.missing.pop_back();
  job.over_quota &= !job.missing.empty();
  if (count == 0) return;
  std::vector<PodId> pods(job.pods.rbegin(), job.pods.rend());
  std::erase_if(pods, [&](PodId pod) {
    return job.role_of(world_->cluster[pod]).role->kind != RoleKind::kWorker ||
           (job.replay && !job.replay->is_idle(world_->now, pod));
  });
  std::ranges::stable_partition(pods, [&](PodId pod) { return !world_->cluster[pod].has_run; });
  for (const PodId pod : pods | std::views::take(count)) {
    if (job.replay) job.replay->remove_executor(world_->now, pod, /*keeps_work=*/true);
    strike_off(job, pod);
    kubelet_->shut_down(pod, PodEnding::kDeleted);
  }
  creator_.pod_gone();
}

void JobController::update_pace(JobId id) {
  Job& job = world_->jobs[id];
  const Millis now = world_->now;
  bool runs = job.running.short_of(job.needs()) == 0;
  if (runs && !job.has_run) {
    const Millis start = job.allocator ? job.allocator->start_time(job.running.workers) : now;
    if (start > now) reconcile_at(id, start);
    runs = start <= now;
  }
  Millis finish = kNever;
  if (job.plan->job_template->completions) {
    finish = completions_.all_ended(id) ? now : kNever;
  } else if (job.replay) {
    if (runs && !job.has_run) job.replay->begin_work(now);
    finish = job.replay->next_milestone();
  } else {
    job.progress.set_pace(now, runs ? job.running.workers : 0);
    if (!job.is_background()) finish = job.progress.finish_time();
  }
  world_->events.cancel(job.finish);
  if (finish != kNever)
    job.finish = world_->events.schedule(finish, EventKind::kJobFinish, index_of(id));
  if (runs) {
    job.started = std::min(job.started, now);
    job.in_deadlock = false;
    if (!std::exchange(job.has_run, true)) announce(job, event::JobStarted{job});
  }
  update_stage(job);
}

void JobController::update_stage(Job& job) {
  const JobPlan& plan = *job.plan;
  if (job.has_run && job.running.short_of(job.needs()) == 0) {
    set_stage(job, Stage::kRunning);
  } else if (job.held.short_of(plan.minimum) == 0 || job.awaits_own_controller()) {
    set_stage(job, Stage::kStartup);
  } else if (job.over_quota) {
    set_stage(job, Stage::kQuota);
  } else {
    const bool gated =
        plan.group_needs_admission && world_->cluster[job.group].phase == GroupPhase::kPending;
    set_stage(job, gated ? Stage::kAdmission : Stage::kPlacement);
  }
  if (plan.has_admitter()) report_readiness(job);
}

}  // namespace muster
