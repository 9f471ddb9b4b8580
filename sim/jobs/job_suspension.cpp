// The part of JobController that answers to a queue in front of the scheduler.

#include <algorithm>

#include "sim/jobs/job_controller.hpp"

namespace muster {

// As each operator tells Kueue. Spark's waits for every executor, unless it allocates dynamically.
void JobController::report_readiness(const Job& job) {
  const Group& group = world_->cluster[job.group];
  if (group.phase == GroupPhase::kPending) return;
  const JobTemplate& job_template = *job.plan->job_template;
  RoleCounts wanted = job.needs();
  int surplus = 0;
  if (job_template.completions) {
    const int ended = completions_.ended_in(job.id);
    wanted = {.workers = std::max(0, job_template.workers() - ended)};
    surplus = std::max(0, job_template.workers() - (job_template.completions->count - ended));
  } else if (job_template.allocation && !job_template.allocation->dynamic) {
    wanted.workers = job_template.workers();
  }
  const bool ready = job.running.short_of(wanted) == 0;
  const bool was_ready = group.phase == GroupPhase::kRunning;
  if (ready == was_ready && surplus == group.admission.reclaimable_pods) return;
  Admission admission = group.admission;
  admission.reclaimable_pods = surplus;
  if (was_ready) admission.unready_since = world_->now;
  const GroupPhase unready = was_ready ? GroupPhase::kUnknown : group.phase;
  world_->cluster.set_admission(job.group, ready ? GroupPhase::kRunning : unready,
                                std::move(admission));
}

Millis JobController::take_back_work(JobId id, JobEviction::Fate fate) {
  Job& job = world_->jobs[id];
  const bool fails = fate == JobEviction::Fate::kFailJob ||
                     (fate == JobEviction::Fate::kFailAttempt &&
                      job.failures() > job.plan->workload->retries_after_loss());
  job.fate = fails ? Reaction::kFailJob : Reaction::kFailAttempt;
  job.failure = FailureCause::kScheduler;
  job.progress.set_pace(world_->now, 0);
  Millis lost = 0;
  if (job.plan->job_template->completions) {
    lost = completions_.interrupt(id);
  } else if (job.replay) {
    lost = job.replay->abandon(world_->now);
  } else {
    lost = fails ? job.progress.abandon() : job.progress.fall_back_to_checkpoint();
  }
  job.work_lost += lost;
  return job.is_background() ? 0 : lost;
}

// It keeps its group, and so its place in line, and spends no retry.
void JobController::suspend(JobId id) {
  Job& job = world_->jobs[id];
  if (const GroupId gang = world_->cluster[job.group].gang; gang != kNo<GroupId>) {
    remove_placeholders(job);
    world_->cluster.remove_group(gang);
  }
  const GroupId group = std::exchange(job.group, kNo<GroupId>);
  if (job.plan->job_template->completions && job.start_steps > 0) {
    world_->events.cancel(job.reconcile);
    for (const PodId pod : std::exchange(job.pods, {})) {
      job.missing.push_back(world_->cluster[pod].owner);
      if (world_->cluster[pod].phase == PodPhase::kPending)
        kubelet_->remove(pod, PodEnding::kDeleted);
    }
    job.held = job.running = {};
    job.has_run = job.over_quota = job.in_deadlock = false;
    job.fate = Reaction::kReplace;
  } else {
    end_attempt(id, PodEnding::kDeleted, false);
  }
  job.group = group;
  ++job.suspensions;
  ++job.attempts;
  announce(job, event::AttemptBegan{job});
  update_stage(job);
}

}  // namespace muster
