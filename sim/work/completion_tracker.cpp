#include "sim/work/completion_tracker.hpp"

#include <functional>
#include <queue>

namespace muster {

Millis CompletionTracker::runtime_of(const Job& job, std::uint32_t ordinal) const {
  if (!job.policy().runtime) return job.runtime;
  RandomStream random = world_->runtimes_of(*job.plan->workload).branch(job.number).branch(ordinal);
  return draw(*job.policy().runtime, random);
}

CompletionTracker::Completion& CompletionTracker::completion_of(PodId pod) {
  const PodOwner owner = world_->cluster[pod].owner;
  const auto [entry, is_new] = batches_.grown_to(owner.job).completions.try_emplace(owner.ordinal);
  if (is_new) {
    const Job& job = world_->jobs[owner.job];
    entry->second.progress = Progress(runtime_of(job, owner.ordinal), 1, job.policy().checkpoint);
  }
  return entry->second;
}

void CompletionTracker::pod_started(PodId pod) {
  Completion& completion = completion_of(pod);
  completion.progress.set_pace(world_->now, 1);
  completion.finish = world_->events.schedule(completion.progress.finish_time(),
                                              EventKind::kCompletionDone, index_of(pod));
}

void CompletionTracker::finish(PodId pod) {
  const PodOwner owner = world_->cluster[pod].owner;
  Batch& batch = batches_[owner.job];
  const WorkDone work =
      batch.completions.extract(owner.ordinal).mapped().progress.work_done(world_->now);
  batch.ended_work.kept += work.kept;
  batch.ended_work.checkpoints += work.checkpoints;
  batch.failures_in_a_row = 0;
  ++batch.ended;
  ++ended_;
}

DisruptionEffect CompletionTracker::lose(PodId pod, const Disruption& disruption) {
  PodOwner owner = world_->cluster[pod].owner;
  const Job& job = world_->jobs[owner.job];
  const Workload& workload = *job.plan->workload;
  const Completions& rules = *job.plan->job_template->completions;
  Completion& completion = completion_of(pod);
  Batch& batch = batches_[owner.job];
  world_->events.cancel(completion.finish);
  completion.progress.set_pace(world_->now, 0);

  const Reaction reaction = disruption.reaction_of(*job.plan->roles[owner.role].role);
  int& failures = rules.share_retries ? batch.failures : completion.failures;
  const bool resubmitted = disruption.leads_to_resubmission(job);
  failures += reaction >= Reaction::kFailAttempt && !resubmitted ? 1 : 0;
  const bool fails_job = reaction == Reaction::kFailJob && !resubmitted;
  if (fails_job || failures > workload.retries_after_loss()) {
    const Millis lost = completion.progress.abandon();
    finish(pod);
    const bool fatal = fails_job || ++batch.failed > rules.may_fail;
    return {fatal ? Reaction::kFailJob : Reaction::kReplace, lost};
  }
  owner.role = workload.falls_back_after(failures) ? 1 : 0;
  const int streak = rules.share_retries ? ++batch.failures_in_a_row : failures;
  batch.retries.emplace(world_->now + workload.delay_after(streak), owner);
  completion.progress.save_within(disruption.warning);
  return {Reaction::kReplace, completion.progress.fall_back_to_checkpoint()};
}

bool CompletionTracker::all_ended(JobId id) {
  return batches_.grown_to(id).ended == world_->jobs[id].plan->job_template->completions->count;
}

WorkDone CompletionTracker::work_done(JobId id, Millis now) {
  const Job& job = world_->jobs[id];
  const Batch& batch = batches_.grown_to(id);
  WorkDone work = batch.ended_work;
  for (const auto& [ordinal, completion] : batch.completions) {
    const WorkDone own = completion.progress.work_done(now);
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
  return work;
}

Millis CompletionTracker::call_up(JobId id) {
  Job& job = world_->jobs[id];
  Batch& batch = batches_.grown_to(id);
  auto& retries = batch.retries;
  for (; !retries.empty() && retries.begin()->first <= world_->now; retries.erase(retries.begin()))
    job.missing.push_back(retries.begin()->second);
  const int begun = std::min(job.plan->job_template->completions->count,
                             batch.ended + job.plan->roles.front().replicas);
  while (std::cmp_less(job.next_ordinal, begun)) job.missing.push_back({id, 0, job.next_ordinal++});
  return retries.empty() ? kNever : retries.begin()->first;
}

Millis CompletionTracker::interrupt(JobId id) {
  Millis lost = 0;
  for (auto& [ordinal, completion] : batches_.grown_to(id).completions) {
    world_->events.cancel(completion.finish);
    completion.progress.set_pace(world_->now, 0);
    lost += completion.progress.fall_back_to_checkpoint();
  }
  return lost;
}

Millis CompletionTracker::forget(JobId id) {
  Millis lost = 0;
  for (auto& [ordinal, completion] : batches_.grown_to(id).completions) {
    world_->events.cancel(completion.finish);
    completion.progress.set_pace(world_->now, 0);
    lost += completion.progress.abandon();
  }
  batches_[id] = {};
  return lost;
}

}  // namespace muster
