#include "sim/work/disruption.hpp"

#include <algorithm>

namespace muster {
namespace {

bool exceeds_loss_limit(Job& job, Millis now) {
  const LossLimit& limit = job.plan->job_template->loss_limit;
  if (limit.most == LossLimit().most) return false;
  std::erase_if(job.attempt.losses, [&](Millis time) { return now - time > limit.window; });
  job.attempt.losses.push_back(now);
  return std::ssize(job.attempt.losses) > limit.most;
}

LossAction reaction_to(const Disruption& disruption, const Role& role, Job& job, Millis now) {
  const LossAction reaction = disruption.reaction_of(role);
  if (reaction >= LossAction::kFailAttempt) return reaction;
  // A gang that has not started just replaces the pod, unless a taint would evict the replacement
  // too.
  const bool counts = job.attempt.has_run || disruption.cause == PodEnding::kEvicted;
  if (job.plan->job_template->shortfall_fails && counts &&
      job.attempt.running.short_of(job.plan->minimum) > 0)
    return LossAction::kFailAttempt;
  // Pods that are lost at the same instant, or while the job is paused, cause only one restart.
  const bool is_new_loss =
      reaction == LossAction::kRestart
          ? job.state() == JobState::kRunning && job.restarted_at != now
          : disruption.fails_pod() && job.plan->job_template->loss_limit.counts_failures;
  if (reaction == LossAction::kRestart) job.restarted_at = now;
  return is_new_loss && exceeds_loss_limit(job, now) ? LossAction::kFailAttempt : reaction;
}

}  // namespace

LossAction react_to_loss(Job& job, const Role& role, const Disruption& disruption, Millis now) {
  return within_retries(reaction_to(disruption, role, job, now), job, disruption);
}

LossAction within_retries(LossAction reaction, const Job& job, const Disruption& disruption) {
  if (disruption.leads_to_resubmission(job)) return std::min(reaction, LossAction::kFailAttempt);
  const bool is_last_attempt = job.failures() > job.plan->workload->retries_after_loss();
  return reaction == LossAction::kFailAttempt && is_last_attempt ? LossAction::kFailJob : reaction;
}

}  // namespace muster
