#include "sim/work/steady_work.hpp"

#include <algorithm>

#include "sim/work/span.hpp"

namespace muster {

void SteadyWork::job_submitted(Job& job) {
  const JobTemplate& job_template = *job.plan->job_template;
  job.steady_work.progress_ =
      Progress(job.runtime, job_template.full_size(), job.policy().checkpoint, job_template.phases);
}

DisruptionEffect SteadyWork::pod_lost(Job& job, PodId id, const Disruption& disruption) {
  const Millis now = world_->now;
  const Pod& pod = world_->cluster[id];
  Progress& progress = job.steady_work.progress_;
  const LossAction reaction = react_to_loss(job, *job.role_of(pod).role, disruption, now);
  if (reaction == LossAction::kFailJob) return {reaction, progress.abandon(now)};
  if (reaction != LossAction::kReplace)
    return {reaction, progress.fall_back_to_checkpoint(now, disruption.time_to_save())};
  progress.set_pace(now, 0);
  return job.has_worked(pod) ? worker_lost(job, id, disruption) : DisruptionEffect();
}

DisruptionEffect SteadyWork::worker_lost(Job& job, PodId id, const Disruption& disruption) {
  const JobTemplate& job_template = *job.plan->job_template;
  if (job_template.hands_over_in(disruption.time_to_hand_over())) return {};
  const Millis ran_for = world_->now - world_->start_of(id);
  return {.work_lost =
              progress_of(job).undo(world_->now, std::min(ran_for, job_template.rework_window),
                                    job.attempt.running.workers + 1)};
}

Millis SteadyWork::set_pace(Job& job, bool runs) {
  Progress& progress = job.steady_work.progress_;
  if (runs && !job.attempt.hang.any()) {
    progress.set_pace(world_->now, job.attempt.running.workers,
                      stretch_of_span(job, world_->cluster));
  } else {
    progress.set_pace(world_->now, 0);
  }
  return job.is_background() ? kNever : progress.finish_time();
}

bool SteadyWork::reach_milestone(Job& job) {
  Progress& progress = job.steady_work.progress_;
  progress.set_pace(world_->now, 0);
  return progress.complete();
}

WorkDone SteadyWork::work_done(const Job& job, Millis time) {
  return job.steady_work.progress_.work_done(time);
}

Millis SteadyWork::evicted(Job& job, bool fatal) {
  Progress& progress = job.steady_work.progress_;
  return fatal ? progress.abandon(world_->now) : progress.fall_back_to_checkpoint(world_->now);
}

Millis SteadyWork::timed_out(Job& job) { return job.steady_work.progress_.abandon(world_->now); }

// The loss, eviction or timeout that ended the attempt has already counted the work lost.
Millis SteadyWork::attempt_ended(Job& /*job*/) { return 0; }

int SteadyWork::demand(const Job& job) const { return job.steady_work.progress_.width(); }

}  // namespace muster
