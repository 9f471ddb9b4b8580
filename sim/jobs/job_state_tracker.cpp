#include "sim/jobs/job_state_tracker.hpp"

#include "sim/jobs/admitter_status.hpp"

namespace muster {
namespace {

// Whether every pod that the job has asked for has a node, and the job will ask for more.
bool awaits_own_controller(const Job& job) {
  const Attempt& attempt = job.attempt;
  return (attempt.start_steps < job.plan->start_steps || attempt.allocator) &&
         !attempt.pods.empty() && attempt.missing.empty() &&
         attempt.held.all() == std::ssize(attempt.pods);
}

}  // namespace

void JobStateTracker::set(Job& job, JobState state) {
  if (state != job.state()) job.clock.enter(state, world_->now);
  waiting_->track(job);
}

void JobStateTracker::update(Job& job) {
  set(job, state_of_attempt(job));
  if (job.plan->has_admitter()) report_readiness(*world_, job, work_->of(job));
}

JobState JobStateTracker::state_of_attempt(const Job& job) const {
  const Attempt& attempt = job.attempt;
  if (attempt.has_run && attempt.running.short_of(work_->of(job).required_pods(job)) == 0)
    return JobState::kRunning;
  if (attempt.held.short_of(job.plan->minimum) == 0 || awaits_own_controller(job))
    return JobState::kStartup;
  if (attempt.over_quota) return JobState::kQuota;
  const bool awaits_admission = job.plan->group_needs_admission &&
                                world_->cluster[attempt.group].phase == GroupPhase::kPending;
  return awaits_admission ? JobState::kAdmission : JobState::kPlacement;
}

}  // namespace muster
