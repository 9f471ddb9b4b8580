#include "sim/work/disruption.hpp"

#include <algorithm>

namespace muster {
namespace {

bool exceeds_loss_limit(Job& job, Millis now) {
  const LossLimit& limit = job.plan->job_template->loss_limit;
  if (limit.most == LossLimit().most) return false;
  std::erase_if(job.losses, [&](Millis time) { return now - time > limit.window; });
  job.losses.push_back(now);
  return std::ssize(job.losses) > limit.most;
}

Reaction reaction_to(const Disruption& disruption, const Role& role, Job& job, Millis now) {
  const Reaction reaction = disruption.reaction_of(role);
  if (reaction >= Reaction::kFailAttempt) return reaction;
  // A gang that has not started just replaces the pod, unless a taint would take that one too.
  const bool counts = job.has_run || disruption.cause == PodEnding::kEvicted;
  if (job.plan->job_template->shortfall_fails && counts &&
      job.running.short_of(job.plan->minimum) > 0)
    return Reaction::kFailAttempt;
  // Pods that are lost together, or while it stands still, cause one restart.
  const bool anew =
      reaction == Reaction::kRestart
          ? job.stage == Stage::kRunning && job.restarted_at != now
          : disruption.fails_pod() && job.plan->job_template->loss_limit.counts_failures;
  if (reaction == Reaction::kRestart) job.restarted_at = now;
  return anew && exceeds_loss_limit(job, now) ? Reaction::kFailAttempt : reaction;
}

}  // namespace

DisruptionEffect apply_disruption(Job& job, PodId id, const Pod& pod, const Disruption& disruption,
                                  Millis now, Millis ran_for) {
  const JobTemplate& job_template = *job.plan->job_template;
  const Role& role = *job.role_of(pod).role;
  Progress& progress = job.progress;
  progress.set_pace(now, 0);
  const bool resubmitted = disruption.leads_to_resubmission(job);
  const Reaction reaction = std::min(reaction_to(disruption, role, job, now),
                                     resubmitted ? Reaction::kFailAttempt : Reaction::kFailJob);
  if (reaction == Reaction::kReplace) {
    const bool hands_over =
        disruption.warning > 0 && disruption.warning >= job_template.handover_time;
    const bool keeps_work = hands_over || !pod.has_run || role.kind != RoleKind::kWorker;
    if (job.replay) return {reaction, job.replay->remove_executor(now, id, keeps_work)};
    return {reaction,
            keeps_work ? 0 : progress.undo(std::min(ran_for, job_template.rework_window))};
  }
  const bool last = !resubmitted && job.failures() > job.plan->workload->retries_after_loss();
  const bool fails = reaction == Reaction::kFailJob || (reaction == Reaction::kFailAttempt && last);
  if (job.replay) {
    // Of pods that are lost together, only the first takes the work with it.
    const Millis lost = job.fate < Reaction::kFailAttempt ? job.replay->abandon(now) : 0;
    return {fails ? Reaction::kFailJob : reaction, lost};
  }
  if (fails) return {Reaction::kFailJob, progress.abandon()};
  progress.save_within(disruption.warning);
  return {reaction, progress.fall_back_to_checkpoint()};
}

}  // namespace muster
