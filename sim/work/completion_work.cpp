#include "sim/work/completion_work.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

namespace muster {

Millis CompletionWork::runtime_of(const Job& job, std::uint32_t ordinal) const {
  if (!job.policy().runtime) return job.runtime;
  RandomStream random = world_->runtimes_of(*job.plan->workload).branch(job.number).branch(ordinal);
  return draw(*job.policy().runtime, random);
}

CompletionWork::Completion& CompletionWork::completion_of(PodOwner owner) {
  const auto [entry, is_new] = batches_[owner.job].completions.try_emplace(owner.ordinal);
  if (is_new) {
    const Job& job = world_->jobs[owner.job];
    entry->second.progress = Progress(runtime_of(job, owner.ordinal), 1, job.policy().checkpoint);
  }
  return entry->second;
}

void CompletionWork::job_submitted(Job& job) { batches_.grown_to(job.id) = {}; }

void CompletionWork::pod_started(Job& /*job*/, PodId pod) {
  Completion& completion = completion_of(world_->cluster[pod].owner);
  completion.progress.set_pace(world_->now, 1);
  completion.finish = world_->events.schedule(completion.progress.finish_time(),
                                              EventKind::kCompletionDone, index_of(pod));
}

void CompletionWork::pod_hung(PodId pod) {
  Completion& completion = completion_of(world_->cluster[pod].owner);
  completion.progress.set_pace(world_->now, 0);
  world_->events.cancel(completion.finish);
}

void CompletionWork::end_completion(PodOwner owner) {
  Batch& batch = batches_[owner.job];
  batch.attempts.erase(owner.ordinal);
  const WorkDone work =
      batch.completions.extract(owner.ordinal).mapped().progress.work_done(world_->now);
  batch.ended_work.kept += work.kept;
  batch.ended_work.checkpoints += work.checkpoints;
  batch.failures_in_a_row = 0;
  batch.backs_off_until = 0;
  ++batch.ended;
  ++ended_;
}

// The reaction is kReplace unless the whole job fails.
DisruptionEffect CompletionWork::pod_lost(Job& job, PodId id, const Disruption& disruption) {
  const PodOwner owner = world_->cluster[id].owner;
  const Workload& workload = *job.plan->workload;
  const Completions& rules = *job.plan->job_template->completions;
  Completion& completion = completion_of(owner);
  Batch& batch = batches_[owner.job];
  world_->events.cancel(completion.finish);

  const LossAction reaction = disruption.reaction_of(*job.plan->roles[owner.role].role);
  int& failures = rules.share_retries ? batch.failures : completion.failures;
  const bool resubmitted = disruption.leads_to_resubmission(job);
  failures += reaction >= LossAction::kFailAttempt && !resubmitted ? 1 : 0;
  const bool fails_job = reaction == LossAction::kFailJob && !resubmitted;
  if (fails_job || failures > workload.retries_after_loss()) return give_up(job, owner, fails_job);
  return retry(job, owner, failures, disruption.time_to_save());
}

DisruptionEffect CompletionWork::give_up(Job& job, PodOwner owner, bool fails_job) {
  const Millis lost = completion_of(owner).progress.abandon(world_->now);
  end_completion(owner);
  const bool fatal =
      fails_job || ++batches_[job.id].failed > job.plan->job_template->completions->may_fail;
  return {fatal ? LossAction::kFailJob : LossAction::kReplace, lost};
}

DisruptionEffect CompletionWork::retry(Job& job, PodOwner owner, int failures, Millis warning) {
  const Workload& workload = *job.plan->workload;
  Batch& batch = batches_[job.id];
  batch.attempts.erase(owner.ordinal);
  owner.role = workload.falls_back_after(failures) ? 1 : 0;
  if (job.plan->job_template->completions->share_retries) {
    batch.backs_off_until = world_->now + workload.delay_after(++batch.failures_in_a_row);
    batch.retries.emplace(world_->now, owner);
  } else {
    batch.retries.emplace(world_->now + workload.delay_after(failures), owner);
  }
  return {LossAction::kReplace,
          completion_of(owner).progress.fall_back_to_checkpoint(world_->now, warning)};
}

void CompletionWork::attempt_began(Job& job) {
  for (int ordinal = 0; ordinal < job.plan->roles.front().replicas; ++ordinal)
    start_timeout(job, {job.id, 0, static_cast<std::uint32_t>(ordinal)});
}

void CompletionWork::start_timeout(const Job& job, PodOwner owner) {
  if (const Millis timeout = job.plan->job_template->retry.attempt_timeout; timeout != kNever)
    batches_[job.id].attempts.try_emplace(owner.ordinal, owner, world_->now + timeout);
}

Millis CompletionWork::next_timeout(const Job& job) const {
  Millis earliest = kNever;
  for (const auto& [ordinal, attempt] : batches_[job.id].attempts)
    earliest = std::min(earliest, attempt.second);
  return earliest;
}

std::vector<PodOwner> CompletionWork::overdue(const Job& job) const {
  std::vector<PodOwner> owners;
  for (const auto& [ordinal, attempt] : batches_[job.id].attempts) {
    if (attempt.second <= world_->now) owners.push_back(attempt.first);
  }
  return owners;
}

DisruptionEffect CompletionWork::time_out(Job& job, PodOwner owner) {
  const Workload& workload = *job.plan->workload;
  Completion& completion = completion_of(owner);
  world_->events.cancel(completion.finish);
  completion.failures += workload.counts_timeouts_apart() ? 0 : 1;
  if (!workload.retries_timeout(++completion.timeouts, completion.failures))
    return give_up(job, owner, /*fails_job=*/false);
  return retry(job, owner, completion.failures, 0);
}

// Each completion has an event of its own, so the only milestone is the end of the last one.
Millis CompletionWork::set_pace(Job& job, bool /*runs*/) {
  return batches_[job.id].ended == job.plan->job_template->completions->count ? world_->now
                                                                              : kNever;
}

bool CompletionWork::reach_milestone(Job& /*job*/) { return true; }

int CompletionWork::demand(const Job& job) const { return readiness(job).required.workers; }

Readiness CompletionWork::readiness(const Job& job) const {
  const JobTemplate& job_template = *job.plan->job_template;
  const int ended = batches_[job.id].ended;
  const int remaining = job_template.completions->count - ended;
  return {.required = {.workers = std::max(0, job_template.workers() - ended)},
          .reclaimable_pods = std::max(0, job_template.workers() - remaining)};
}

// The time needed assumes that each completion begins as soon as the job's parallelism allows.
WorkDone CompletionWork::work_done(const Job& job, Millis time) {
  const Batch& batch = batches_[job.id];
  WorkDone work = batch.ended_work;
  for (const auto& [ordinal, completion] : batch.completions) {
    const WorkDone own = completion.progress.work_done(time);
    work.kept += own.kept;
    work.checkpoints += own.checkpoints;
  }
  std::priority_queue<double, std::vector<double>, std::greater<>> ends;
  double all_completions = 0;
  for (int ordinal = 0; ordinal < job.plan->job_template->completions->count; ++ordinal) {
    const auto runtime = static_cast<double>(runtime_of(job, ordinal));
    double end = runtime;
    if (!ends.empty() && std::ssize(ends) == job.plan->roles.front().replicas) {
      end += ends.top();
      ends.pop();
    }
    ends.push(end);
    work.needed = std::max(work.needed, end);
    all_completions += runtime;
  }
  work.kept = all_completions > 0 ? work.kept / all_completions * work.needed : 0;
  work.workers = all_completions > 0 ? all_completions / work.needed : 1;
  return work;
}

Millis CompletionWork::request_pods(Job& job) {
  Batch& batch = batches_[job.id];
  if (batch.backs_off_until > world_->now) return batch.backs_off_until;
  auto& retries = batch.retries;
  for (; !retries.empty() && retries.begin()->first <= world_->now; retries.erase(retries.begin()))
    job.attempt.missing.push_back(retries.begin()->second);
  const int begun = std::min(job.plan->job_template->completions->count,
                             batch.ended + job.plan->roles.front().replicas);
  while (std::cmp_less(job.next_ordinal, begun))
    job.attempt.missing.push_back({job.id, 0, job.next_ordinal++});
  for (const PodOwner owner : job.attempt.missing) start_timeout(job, owner);
  return retries.empty() ? kNever : retries.begin()->first;
}

Millis CompletionWork::evicted(Job& job, bool /*fatal*/) {
  Millis lost = 0;
  for (auto& [ordinal, completion] : batches_[job.id].completions) {
    world_->events.cancel(completion.finish);
    lost += completion.progress.fall_back_to_checkpoint(world_->now);
  }
  return lost;
}

// A timeout ends the attempt, and attempt_ended counts the work lost.
Millis CompletionWork::timed_out(Job& /*job*/) { return 0; }

Millis CompletionWork::attempt_ended(Job& job) {
  Millis lost = 0;
  for (auto& [ordinal, completion] : batches_[job.id].completions) {
    world_->events.cancel(completion.finish);
    lost += completion.progress.abandon(world_->now);
  }
  batches_[job.id] = {};
  return lost;
}

}  // namespace muster
