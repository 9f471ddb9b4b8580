#include "sim/jobs/attempt_controller.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace muster {
namespace {

bool next_start_step_is_due(const Job& job, const Cluster& cluster) {
  const Attempt& attempt = job.attempt;
  const auto initializes = [&](PodId pod) {
    return job.role_of(cluster[pod]).role->is_initializer;
  };
  return attempt.start_steps > 0 && attempt.start_steps < job.plan->start_steps &&
         attempt.missing.empty() && attempt.running.all() == std::ssize(attempt.pods) &&
         (job.initializers_left == 0 || std::ranges::none_of(attempt.pods, initializes));
}

Millis deadline_after(Millis now, Millis timeout) {
  return timeout == kNever ? kNever : now + timeout;
}

// For each pod that starts to run.
void advance_start_deadline(Job& job, Millis now) {
  const StartTimeouts& timeouts = job.plan->job_template->start_timeouts;
  Attempt& attempt = job.attempt;
  if (attempt.running.all() == 1 && !attempt.has_run)
    attempt.start_deadline = deadline_after(now, timeouts.workers);
  if (attempt.running.workers >= timeouts.workers_needed) attempt.start_deadline = kNever;
}

}  // namespace

void AttemptController::begin(Job& job) {
  if (job.plan->workload->falls_back_after(job.failures())) {
    // Waiting time is accounted by plan, so the job must leave the old plan's accounts.
    states_->set(job, JobState::kVacant);
    job.plan = &world_->compiled->plan(job.plan->workload_index, 1);
  }
  const JobPlan& plan = *job.plan;
  ++job.attempts;
  if (const Millis timeout = plan.job_template->retry.attempt_timeout; timeout != kNever) {
    set_timeout(job, world_->now + timeout);
    if (work_->of(job).has_independent_pods()) work_->completions().attempt_began(job);
  }
  world_->publish_unless_background(job, event::AttemptBegan{job});
  job.initializers_left = plan.initializers;
  const bool is_admitted = job.attempt.group != kNo<GroupId>;
  if (plan.group != kNo<GroupSpecId> && !is_admitted)
    job.attempt.group = world_->cluster.create_group(plan.group, job.id, job.age_at(world_->now));
  states_->set(job, JobState::kPlacement);
  job.attempt.start_deadline =
      deadline_after(world_->now, plan.job_template->start_timeouts.first_pod);
  world_->request_reconcile(job, job.attempt.start_deadline);
  if (!plan.pods_await_admission || is_admitted) creator_.create_next_step(job.id);
  states_->update(job);
}

void AttemptController::end(Job& job, PodEnding ending, bool lets_pods_linger) {
  const GroupId group = job.attempt.group;
  if (group != kNo<GroupId>) prefetch(world_->cluster[group]);
  kubelet_->expect(job.attempt.pods);
  job.timers.cancel_finish(world_->events);
  job.timers.cancel_reconcile(world_->events);
  if (group != kNo<GroupId>) {
    if (job.in_cluster.placeholders() > 0) remove_placeholders(job);
    world_->cluster.remove_group(group);
  }
  job.work_lost += work_->of(job).attempt_ended(job) + job.attempt.hang.take_work_lost(world_->now);
  for (const PodId id : job.attempt.pods) {
    const Pod& pod = world_->cluster[id];
    const Role& role = *job.role_of(pod).role;
    if (pod.phase == PodPhase::kTerminating) continue;
    if (lets_pods_linger && role.retention_after_job > 0 && pod.held() &&
        (ending == PodEnding::kSucceeded || role.is_retained_after_failure)) {
      job.leftovers.push_back(world_->cluster.ref(id));
      if (role.retention_after_job != kNever)
        world_->request_reconcile(job, world_->now + role.retention_after_job);
    } else if ((job.exits_by_itself(pod) && ending == PodEnding::kSucceeded) ||
               kubelet_->shutdown_time(id) == 0) {
      kubelet_->exit(id, ending, /*among_others=*/job.attempt.pods.size() > 1);
    } else {
      kubelet_->shut_down(id, ending);
    }
  }
  job.attempt = Attempt::reusing(job.attempt);
}

void AttemptController::end_for_retry(Job& job) {
  const JobPlan& plan = *job.plan;
  const bool keeps_group = plan.job_template->retry.keeps_admission && plan.has_admitter() &&
                           !plan.has_task_groups && job.attempt.start_steps > 0 &&
                           world_->cluster[job.attempt.group].phase != GroupPhase::kPending;
  const GroupId kept = keeps_group ? std::exchange(job.attempt.group, kNo<GroupId>) : kNo<GroupId>;
  end(job, PodEnding::kDeleted, /*lets_pods_linger=*/false);
  job.attempt.group = kept;
}

void AttemptController::suspend(Job& job) {
  Attempt& attempt = job.attempt;
  // A job that kept its admission can be suspended before its next attempt has begun.
  const bool awaits_retry = job.state() == JobState::kRetry;
  if (awaits_retry || job.initializers_left > 0) job.initializers_left = job.plan->initializers;
  if (const GroupId gang = world_->cluster[attempt.group].gang; gang != kNo<GroupId>) {
    remove_placeholders(job);
    world_->cluster.remove_group(gang);
  }
  const GroupId group = std::exchange(attempt.group, kNo<GroupId>);
  if (work_->of(job).has_independent_pods() && attempt.start_steps > 0) {
    // The next attempt creates the unfinished pods again, and no others.
    job.timers.cancel_reconcile(world_->events);
    for (const PodId pod : attempt.pods) {
      attempt.missing.push_back(world_->cluster[pod].owner);
      if (world_->cluster[pod].phase == PodPhase::kPending)
        kubelet_->remove(pod, PodEnding::kDeleted);
    }
    attempt = {.missing = std::move(attempt.missing), .start_steps = attempt.start_steps};
  } else {
    end(job, PodEnding::kDeleted, /*lets_pods_linger=*/false);
  }
  attempt.group = group;
  job.suspensions += awaits_retry ? 0 : 1;
  ++job.attempts;
  world_->publish_unless_background(job, event::AttemptBegan{job});
  states_->update(job);
}

void AttemptController::remove_placeholders(const Job& job) {
  const Cluster& cluster = world_->cluster;
  for (const PodId id : std::vector(cluster[cluster.placing_group(job.attempt.group)].pods)) {
    if (job.role_of(cluster[id]).is_placeholder && cluster[id].phase != PodPhase::kTerminating)
      kubelet_->remove(id, PodEnding::kDeleted);
  }
}

void AttemptController::adopt(Job& job) {
  const JobPlan& plan = *job.plan;
  const ExistingJob& existing = *plan.workload->existing;
  Cluster& cluster = world_->cluster;
  job.attempts = 1;
  job.attempt.start_steps = 1;
  job.next_ordinal = static_cast<std::uint32_t>(existing.pods.size());
  if (plan.group != kNo<GroupSpecId>) {
    const GroupId group = cluster.create_group(plan.group, job.id, job.age_at(existing.created));
    job.attempt.group = group;
    if (plan.has_admitter() && existing.is_admitted) {
      const std::vector<std::uint32_t>& choices = cluster.spec_of(group).admission->dumped_choices;
      const auto admitted_at = existing.admission ? existing.admission->admitted_at : std::nullopt;
      cluster.set_admission(
          group, GroupPhase::kInqueue,
          {admitted_at.value_or(existing.created), {choices.begin(), choices.end()}});
    }
    const GroupId gang = cluster.placing_group(group);
    const bool has_phase =
        plan.has_admitter() ? existing.group && gang != group : existing.object() != nullptr;
    if (has_phase && !plan.has_task_groups) cluster.set_phase(gang, existing.object()->phase);
  }
  states_->update(job);
}

void AttemptController::create_pod(PodOwner owner) {
  creator_.create(owner);
  states_->update(world_->jobs[owner.job]);
}

void AttemptController::terminate_adopted_pod(PodId pod) {
  std::erase(world_->job_of(pod).attempt.pods, pod);
  kubelet_->begin_shutdown(pod, PodEnding::kDeleted);
}

void AttemptController::admitted(GroupId group) {
  Job& job = world_->jobs[world_->cluster[group].job];
  world_->publish_unless_background(job, event::GroupAdmitted{job});
  if (job.attempt.start_steps == 0) {
    if (group != job.attempt.group || !job.plan->pods_await_gang) creator_.create_next_step(job.id);
  } else if (job.suspensions > 0) {
    world_->request_reconcile(job, world_->now);
  }
  states_->update(job);
}

void AttemptController::pod_bound(PodId pod) {
  Job& job = world_->job_of(pod);
  const RolePlan& role = job.role_of(world_->cluster[pod]);
  if (role.is_placeholder) return;
  ++job.attempt.held[role.role->kind];
  states_->update(job);
}

void AttemptController::pods_started(std::span<const PodId> pods) {
  for (std::size_t i = 0; i < pods.size(); ++i) {
    const Pod& pod = world_->cluster[pods[i]];
    Job& job = world_->jobs[pod.owner.job];
    // A lingering pod can start after its job has ended.
    if (!job.live()) continue;
    ++job.attempt.running[job.role_of(pod).role->kind];
    advance_start_deadline(job, world_->now);
    work_->of(job).pod_started(job, pods[i]);
    if (world_->undetected_failures.contains(pod.node)) hang(job, pods[i]);
    if (i + 1 < pods.size() && world_->cluster[pods[i + 1]].owner.job == job.id) continue;
    executors_.start_if_driver_runs(job);
    if (job.attempt.allocator || job.initializers_left > 0 ||
        next_start_step_is_due(job, world_->cluster))
      world_->request_reconcile(job, world_->now);
    update_pace(job);
  }
}

void AttemptController::node_failed(NodeId node) {
  for (const PodId id : world_->cluster.pods_in_order(node)) {
    Job& job = world_->job_of(id);
    if (!world_->cluster[id].has_run || std::ranges::count(job.attempt.pods, id) == 0) continue;
    hang(job, id);
    update_pace(job);
  }
}

void AttemptController::hang(Job& job, PodId id) {
  const Role& role = *job.role_of(world_->cluster[id]).role;
  if (role.kind == RoleKind::kAuxiliary && role.on_loss.if_failed == LossAction::kReplace) return;
  job.attempt.hang.pods.push_back(id);
  if (work_->of(job).has_independent_pods()) work_->completions().pod_hung(id);
}

// Pods that work together all wait for the one that hangs, but independent pods do not.
void AttemptController::account_for_hang(Job& job, bool runs) {
  Hang& hang = job.attempt.hang;
  job.work_lost += hang.take_work_lost(world_->now);
  hang.since = world_->now;
  job.set_hung(world_->now, hang.any());
  if (work_->of(job).has_independent_pods()) {
    hang.rate = static_cast<double>(hang.pods.size());
  } else {
    const double full_size = std::max(1, job.plan->job_template->full_size());
    hang.rate = runs && hang.any() ? std::min(1.0, job.attempt.running.workers / full_size) : 0;
  }
}

void AttemptController::pods_removed(Job& job) {
  creator_.schedule_quota_retry();
  if (job.attempt.allocator) world_->request_reconcile(job, world_->now);
}

DisruptionEffect AttemptController::pod_lost(PodId id, Disruption disruption) {
  Job& job = world_->job_of(id);
  if (std::ranges::find(job.attempt.pods, id) == job.attempt.pods.end()) return {};
  Hang& hang = job.attempt.hang;
  disruption.finds_job_hung =
      work_->of(job).has_independent_pods() ? std::ranges::count(hang.pods, id) > 0 : hang.any();
  remove_from_attempt(job, id);
  const bool was_running = job.state() == JobState::kRunning;
  DisruptionEffect effect =
      spend_loss_budget(job, id, disruption, work_->of(job).pod_lost(job, id, disruption));
  effect.work_lost += hang.take_work_lost(world_->now);
  job.failure = failure_cause_of(disruption.cause);
  job.work_lost += effect.work_lost;
  if (effect.reaction < LossAction::kFailAttempt) {
    request_replacement(job, world_->cluster[id]);
    world_->request_reconcile(job, world_->now);
    update_pace(job);
  }
  const bool is_stopped =
      effect.reaction != LossAction::kReplace || (was_running && job.state() != JobState::kRunning);
  if (disruption.cause == PodEnding::kPreempted && is_stopped) job.count_eviction(world_->now);
  return effect;
}

DisruptionEffect AttemptController::spend_loss_budget(Job& job, PodId id,
                                                      const Disruption& disruption,
                                                      DisruptionEffect effect) {
  const Pod& pod = world_->cluster[id];
  const std::optional<LossBudget>& budget = job.role_of(pod).role->loss_budget;
  if (!budget || effect.reaction != LossAction::kRestart) return effect;
  auto& losses = job.attempt.losses_of_parts;
  losses.emplace_back(pod.owner.role,
                      pod.owner.ordinal / static_cast<std::uint32_t>(budget->pods_in_part));
  if (std::ranges::count(losses, losses.back()) <= budget->most) return effect;
  job.free_retries += budget->retry_is_free ? 1 : 0;
  effect.reaction = within_retries(budget->when_spent, job, disruption);
  if (effect.reaction == LossAction::kFailJob)
    effect.work_lost += work_->of(job).evicted(job, /*fatal=*/true);
  return effect;
}

DisruptionEffect AttemptController::evicted(Job& job, JobEviction::Fate fate) {
  const bool fatal = fate == JobEviction::Fate::kFailJob ||
                     (fate == JobEviction::Fate::kFailAttempt &&
                      job.failures() > job.plan->workload->retries_after_loss());
  const Millis lost =
      work_->of(job).evicted(job, fatal) + job.attempt.hang.take_work_lost(world_->now);
  job.failure = FailureCause::kScheduler;
  job.work_lost += lost;
  return {fatal ? LossAction::kFailJob : LossAction::kFailAttempt, lost};
}

void AttemptController::remove_from_attempt(Job& job, PodId id) {
  const Pod& pod = world_->cluster[id];
  job.attempt.remove_pod(id, pod, job.role_of(pod).role->kind);
}

// Executors are replaced by their allocator, and independent pods by their work model.
void AttemptController::request_replacement(Job& job, const Pod& pod) {
  const JobTemplate& job_template = *job.plan->job_template;
  if (job_template.allocation || work_->of(job).has_independent_pods() || job.is_daemon() ||
      !job.role_of(pod).has_scheduler)
    return;
  PodOwner successor = pod.owner;
  if (job.plan->workload->existing && !job_template.shortfall_fails)
    successor.ordinal = job.next_ordinal++;
  job.attempt.missing.push_back(successor);
}

void AttemptController::set_timeout(Job& job, Millis attempt_timeout_at) {
  if (job.plan->job_template->retry.attempt_timeout == kNever) return;
  const Millis time = std::min(job.timeout_at, attempt_timeout_at);
  job.timers.set_timeout(world_->events, job.id, std::max(world_->now, time));
}

bool AttemptController::time_out_completions(Job& job) {
  // A job that an admitter still holds back has no pods to retry.
  if (job.attempt.start_steps == 0) return false;
  CompletionWork& work = work_->completions();
  for (const PodOwner owner : work.overdue(job)) {
    const auto is_its = [&](const PodOwner& other) { return other.ordinal == owner.ordinal; };
    const DisruptionEffect effect = work.time_out(job, owner);
    job.work_lost += effect.work_lost;
    if (effect.reaction == LossAction::kFailJob) return false;
    std::erase_if(job.attempt.missing, is_its);
    const auto found = std::ranges::find_if(job.attempt.pods, is_its,
                                            [&](PodId pod) { return world_->cluster[pod].owner; });
    if (found == job.attempt.pods.end()) continue;
    const PodId pod = *found;
    remove_from_attempt(job, pod);
    kubelet_->shut_down(pod, PodEnding::kDeleted);
  }
  job.attempt.over_quota &= !job.attempt.missing.empty();
  world_->request_reconcile(job, world_->now);
  update_pace(job);
  return true;
}

void AttemptController::finish_completion(PodId pod) {
  Job& job = world_->job_of(pod);
  remove_from_attempt(job, pod);
  work_->completions().end_completion(world_->cluster[pod].owner);
  kubelet_->exit(pod, PodEnding::kSucceeded, /*among_others=*/false);
  creator_.schedule_quota_retry();
  world_->request_reconcile(job, world_->now);
  update_pace(job);
}

void AttemptController::retry_quotas() {
  for (const JobId id : creator_.retry_quotas()) states_->update(world_->jobs[id]);
}

void AttemptController::finish_initializers(Job& job) {
  for (const PodId id : std::vector(job.attempt.pods)) {
    const Pod& pod = world_->cluster[id];
    if (!job.role_of(pod).role->is_initializer || !pod.has_run) continue;
    const Millis end = world_->start_of(id) + job.policy().initializer_runtime.value_or(0);
    if (end > world_->now) {
      world_->request_reconcile(job, end);
      continue;
    }
    remove_from_attempt(job, id);
    --job.initializers_left;
    kubelet_->exit(id, PodEnding::kSucceeded, /*among_others=*/false);
    creator_.schedule_quota_retry();
  }
}

void AttemptController::reconcile(Job& job) {
  if (job.initializers_left > 0) finish_initializers(job);
  if (next_start_step_is_due(job, world_->cluster)) creator_.create_next_step(job.id);
  world_->request_reconcile(job, work_->of(job).request_pods(job));
  world_->request_reconcile(job, job.attempt.start_deadline);
  if (work_->of(job).has_independent_pods())
    set_timeout(job, work_->completions().next_timeout(job));
  creator_.create_missing(job.id);
  if (job.attempt.allocator) {
    const bool removed_executors = executors_.reconcile(job);
    if (removed_executors || !job.attempt.has_run) update_pace(job);
  }
  states_->update(job);
}

void AttemptController::update_pace(Job& job) {
  Attempt& attempt = job.attempt;
  WorkModel& work = work_->of(job);
  const Millis now = world_->now;
  bool runs = attempt.running.short_of(work.required_pods(job)) == 0;
  if (runs && !attempt.has_run) {
    const Millis start =
        attempt.allocator ? attempt.allocator->start_time(attempt.running.workers) : now;
    if (start > now) world_->request_reconcile(job, start);
    runs = start <= now;
  }
  if (attempt.hang.any() || job.hung_from != kNever) account_for_hang(job, runs);
  job.timers.set_finish(world_->events, job.id, work.set_pace(job, runs));
  if (runs) {
    job.started = std::min(job.started, now);
    attempt.in_deadlock = false;
    if (!std::exchange(attempt.has_run, true))
      world_->publish_unless_background(job, event::JobStarted{job});
  }
  states_->update(job);
}

}  // namespace muster
