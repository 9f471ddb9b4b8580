#include "sim/work/replay_work.hpp"

namespace muster {

void ReplayWork::job_submitted(Job& job) { replays_.grown_to(job.id).reset(); }

void ReplayWork::driver_started(Job& job) {
  replays_[job.id] =
      std::make_unique<StageReplay>(*job.plan->job_template, job.runtime, world_->now);
  for (const PodId id : job.attempt.pods) {
    const Pod& pod = world_->cluster[id];
    if (pod.has_run && job.role_of(pod).role->kind == RoleKind::kWorker) pod_started(job, id);
  }
}

void ReplayWork::pod_started(Job& job, PodId pod) {
  if (StageReplay* replay = replay_of(job)) replay->add_executor(world_->now, pod);
}

DisruptionEffect ReplayWork::pod_lost(Job& job, PodId id, const Disruption& disruption) {
  const Pod& pod = world_->cluster[id];
  const LossAction reaction = react_to_loss(job, *job.role_of(pod).role, disruption, world_->now);
  StageReplay* replay = replay_of(job);
  if (reaction != LossAction::kReplace || replay == nullptr) return {reaction, abandon(job)};
  return {reaction, replay->remove_executor(world_->now, id, keeps_work_of(pod, job, disruption))};
}

Millis ReplayWork::set_pace(Job& job, bool runs) {
  StageReplay* replay = replay_of(job);
  if (replay == nullptr) return kNever;
  if (runs && !job.attempt.has_run) replay->begin_work(world_->now);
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

bool ReplayWork::is_idle(Job& job, PodId worker) {
  return replay_of(job)->is_idle(world_->now, worker);
}

void ReplayWork::idle_worker_removed(Job& job, PodId worker) {
  replay_of(job)->remove_executor(world_->now, worker, /*keeps_work=*/true);
}

}  // namespace muster
