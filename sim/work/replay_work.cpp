#include "sim/work/replay_work.hpp"

#include <utility>

namespace muster {

void ReplayWork::job_submitted(Job& job) { replays_.grown_to(job.id).reset(); }

void ReplayWork::driver_started(Job& job) {
  const JobTemplate& job_template = *job.plan->job_template;
  replays_[job.id] =
      std::make_unique<StageReplay>(job_template, job_template.stages, job.runtime, world_->now);
  for (const PodId id : job.attempt.pods) {
    if (job.has_worked(world_->cluster[id])) pod_started(job, id);
  }
}

void ReplayWork::take_over(Job& job, std::unique_ptr<StageReplay> replay) {
  replays_.grown_to(job.id) = std::move(replay);
  job.attempt.replays_stages = true;
}

void ReplayWork::pod_started(Job& job, PodId pod) {
  if (StageReplay* replay = replay_of(job)) replay->add_executor(world_->now, pod);
}

DisruptionEffect ReplayWork::pod_lost(Job& job, PodId id, const Disruption& disruption) {
  const Pod& pod = world_->cluster[id];
  const LossAction reaction = react_to_loss(job, *job.role_of(pod).role, disruption, world_->now);
  if (reaction != LossAction::kReplace || replay_of(job) == nullptr)
    return {reaction, abandon(job)};
  return executor_lost(job, id, disruption);
}

DisruptionEffect ReplayWork::executor_lost(Job& job, PodId id, const Disruption& disruption) {
  const StageReplay::Loss loss =
      replay_of(job)->lose_executor(world_->now, id, disruption.time_to_hand_over());
  if (!loss.aborts_job) return {.work_lost = loss.work};
  return {within_retries(LossAction::kFailAttempt, job, disruption), loss.work + abandon(job)};
}

Millis ReplayWork::set_pace(Job& job, bool runs) {
  StageReplay* replay = replay_of(job);
  if (replay == nullptr) return kNever;
  if (runs && !job.attempt.has_run) replay->begin_work(world_->now);
  replay->set_paused(world_->now, job.attempt.hang.any());
  return replay->next_milestone();
}

bool ReplayWork::reach_milestone(Job& job) {
  StageReplay& replay = *replay_of(job);
  replay.advance_to(world_->now);
  return replay.complete();
}

WorkDone ReplayWork::work_done(const Job& job, Millis time) {
  StageReplay* replay = replay_of(job);
  const auto runtime = static_cast<double>(job.runtime);
  return {.needed = runtime, .kept = replay == nullptr ? 0 : runtime * replay->share_done(time)};
}

Millis ReplayWork::evicted(Job& job, bool /*fatal*/) { return abandon(job); }

Millis ReplayWork::timed_out(Job& job) { return abandon(job); }

Millis ReplayWork::attempt_ended(Job& job) {
  replays_[job.id].reset();
  return 0;
}

Millis ReplayWork::abandon(const Job& job) {
  StageReplay* replay = replay_of(job);
  return replay == nullptr ? 0 : replay->abandon(world_->now);
}

// Between its stages, a driver needs no executor.
RoleCounts ReplayWork::required_pods(const Job& job) const {
  const StageReplay* replay = replay_of(job);
  const bool driver_suffices = replay != nullptr && replay->demand() == 0 &&
                               (job.attempt.has_run || job.plan->job_template->workers() == 0);
  return driver_suffices ? RoleCounts{0, job.plan->minimum.coordinators} : job.plan->minimum;
}

int ReplayWork::demand(const Job& job) const { return replay_of(job)->demand(); }

std::vector<WorkerTime> ReplayWork::release_times(Job& job) {
  return replay_of(job)->release_times(world_->now);
}

void ReplayWork::worker_released(Job& job, PodId worker) {
  replay_of(job)->release_executor(world_->now, worker);
}

}  // namespace muster
