#include "sim/jobs/losses.hpp"

#include <algorithm>
#include <utility>

#include "base/maps.hpp"

namespace muster {

void PodLossHandler::preempt(std::span<const Eviction> evictions) {
  for (const Eviction& each : evictions)
    deadlocks_->before_disruption_of(world_->job_of(each.victim));
  for (const auto& [victim, preemptor] : evictions) {
    notify_job(victim, {.cause = PodEnding::kPreempted, .grace = warning_for(victim, kNever)},
               preemptor);
  }
  for (const Eviction& eviction : evictions) shut_down(eviction.victim, PodEnding::kPreempted);
}

void PodLossHandler::evict_job(const JobEviction& eviction) {
  Job& job = world_->jobs[eviction.job];
  std::vector<PodId> held = job.attempt.pods;
  std::erase_if(held, [&](PodId pod) { return !world_->cluster[pod].held(); });
  for (const PodId pod : held) world_->cluster.terminate_pod(pod);
  const Job* preemptor =
      eviction.preemptor == kNo<JobId> ? nullptr : &world_->jobs[eviction.preemptor];
  PodEnding cause = preemptor != nullptr ? PodEnding::kPreempted : PodEnding::kEvicted;
  if (eviction.is_readiness_timeout) {
    cause = PodEnding::kNotReady;
    ++job.readiness_timeouts;
  }
  const DisruptionEffect effect = attempts_->evicted(job, eviction.fate);
  Millis work_lost = job.is_background() ? 0 : effect.work_lost;
  for (const PodId id : held) {
    const Pod& pod = world_->cluster[id];
    world_->publish(event::PodLost{job, pod, world_->machines[pod.node], cause,
                                   std::exchange(work_lost, 0), preemptor, nullptr});
  }
  job.count_eviction(world_->now);
  if (eviction.fate == JobEviction::Fate::kRequeue) {
    world_->publish_unless_background(job, event::JobRequeued{job, preemptor, cause});
    attempts_->suspend(job);
  } else {
    jobs_->apply(job, effect.reaction, held.empty() ? PodEnding::kDeleted : cause);
  }
  jobs_->shut_down_pods(job, held, cause);
}

void PodLossHandler::remove_all_on(std::span<const NodeId> nodes, PodEnding cause) {
  std::vector<PodId> pods;
  for (const NodeId node : nodes) append_to(pods, world_->cluster.pods_in_order(node));
  std::vector<PodId> held = pods;
  std::erase_if(held, [&](PodId pod) { return !world_->cluster[pod].held(); });
  terminate(held, cause, 0, 0);
  for (const PodId pod : pods) jobs_->remove_pod(pod, cause);
}

std::vector<PodId> PodLossHandler::evictable_on(NodeId node) const {
  std::vector<PodId> pods = world_->cluster.pods_in_order(node);
  std::erase_if(pods, [&](PodId pod) {
    return !world_->cluster[pod].held() || world_->job_of(pod).is_daemon();
  });
  return pods;
}

// The warning is at least 1 ms, because a pod with no grace period is still deleted and does not
// fail.
Millis PodLossHandler::warning_for(PodId pod, Millis notice) const {
  return std::min(notice, std::max<Millis>(1, world_->cluster.class_of(pod).pod->grace_period));
}

void PodLossHandler::evict(std::span<const PodId> pods, PodEnding cause, Millis notice) {
  terminate(pods, cause, notice, cause == PodEnding::kInterrupted ? notice : kNever);
  for (const PodId pod : pods) {
    const std::optional<Checkpoint>& checkpoint = world_->job_of(pod).policy().checkpoint;
    const bool saves =
        checkpoint && world_->cluster[pod].has_run && checkpoint->cost <= warning_for(pod, notice);
    shut_down(pod, cause, saves ? checkpoint->cost : 0);
  }
}

void PodLossHandler::terminate(std::span<const PodId> held, PodEnding cause, Millis notice,
                               Millis node_lasts) {
  for (const PodId pod : held) deadlocks_->before_disruption_of(world_->job_of(pod));
  for (const PodId pod : held) world_->cluster.terminate_pod(pod);
  for (const PodId pod : held)
    notify_job(pod, {cause, warning_for(pod, notice), warning_for(pod, node_lasts)});
}

void PodLossHandler::notify_job(PodId id, const Disruption& disruption, PodId preemptor) {
  const Pod& pod = world_->cluster[id];
  const PodEnding cause = disruption.cause;
  Job& job = world_->job_of(id);
  const DisruptionEffect effect = attempts_->pod_lost(id, disruption);
  const Millis work_lost = job.is_background() ? 0 : effect.work_lost;
  const bool preempted = preemptor != kNo<PodId>;
  world_->publish(event::PodLost{job, pod, world_->machines[pod.node], cause, work_lost,
                                 preempted ? &world_->job_of(preemptor) : nullptr,
                                 preempted ? &world_->cluster[preemptor] : nullptr});
  jobs_->apply(job, effect.reaction, cause);
}

void PodLossHandler::shut_down(PodId pod, PodEnding cause, Millis busy_for) {
  jobs_->shut_down_pods(world_->job_of(pod), {&pod, 1}, cause, busy_for);
}

}  // namespace muster
