#include "sim/jobs/losses.hpp"

#include <algorithm>

namespace muster {

void Losses::preempt(std::span<const Eviction> evictions) {
  for (const Eviction& each : evictions)
    deadlocks_->before_disruption_of(world_->job_of(each.victim));
  for (const auto& [victim, preemptor] : evictions) {
    tell_job(victim, {PodEnding::kPreempted}, preemptor);
  }
  for (const Eviction& eviction : evictions) shut_down(eviction.victim, PodEnding::kPreempted);
}

void Losses::eviction(const JobEviction& eviction) {
  Job& job = world_->jobs[eviction.job];
  std::vector<PodId> held = job.pods;
  std::erase_if(held, [&](PodId pod) { return !world_->cluster[pod].held(); });
  for (const PodId pod : held) world_->cluster.terminate_pod(pod);
  const Job* preemptor =
      eviction.preemptor == kNo<JobId> ? nullptr : &world_->jobs[eviction.preemptor];
  Millis work_lost = jobs_->take_back_work(eviction.job, eviction.fate);
  for (const PodId id : held) {
    const Pod& pod = world_->cluster[id];
    world_->publish(event::PodLost{job, pod, world_->machines[pod.node], PodEnding::kPreempted,
                                   std::exchange(work_lost, 0), preemptor, nullptr});
  }
  job.count_eviction(world_->now);
  if (eviction.fate == JobEviction::Fate::kRequeue) {
    if (!job.is_background()) world_->publish(event::JobRequeued{job, preemptor});
    jobs_->suspend(eviction.job);
  } else {
    jobs_->fail_if_broken(eviction.job, held.empty() ? PodEnding::kDeleted : PodEnding::kPreempted);
  }
  for (const PodId pod : held) kubelet_->shut_down(pod, PodEnding::kPreempted);
  jobs_->pod_gone(eviction.job);
}

void Losses::empty(NodeId node, PodEnding cause) {
  const std::vector<PodId> pods = world_->cluster.pods_in_order(node);
  std::vector<PodId> held = pods;
  std::erase_if(held, [&](PodId pod) { return !world_->cluster[pod].held(); });
  strike(held, cause, 0);
  for (const PodId pod : pods) {
    kubelet_->remove(pod, cause);
    jobs_->pod_gone(world_->cluster[pod].owner.job);
  }
}

std::vector<PodId> Losses::evictable_on(NodeId node) const {
  std::vector<PodId> pods = world_->cluster.pods_in_order(node);
  std::erase_if(pods, [&](PodId pod) {
    return !world_->cluster[pod].held() || world_->job_of(pod).is_daemon();
  });
  return pods;
}

// With no grace period a pod is still deleted, which is not the same as failing.
Millis Losses::warning_for(PodId pod, Millis notice) const {
  return std::min(notice, std::max<Millis>(1, world_->cluster.class_of(pod).pod->grace_period));
}

void Losses::evict(std::span<const PodId> pods, PodEnding cause, Millis notice) {
  strike(pods, cause, notice);
  for (const PodId pod : pods) {
    const std::optional<Checkpoint>& checkpoint = world_->job_of(pod).policy().checkpoint;
    const bool saves =
        checkpoint && world_->cluster[pod].has_run && checkpoint->cost <= warning_for(pod, notice);
    shut_down(pod, cause, saves ? checkpoint->cost : 0);
  }
}

void Losses::strike(std::span<const PodId> held, PodEnding cause, Millis notice) {
  for (const PodId pod : held) deadlocks_->before_disruption_of(world_->job_of(pod));
  for (const PodId pod : held) world_->cluster.terminate_pod(pod);
  for (const PodId pod : held) tell_job(pod, {cause, warning_for(pod, notice)});
}

void Losses::tell_job(PodId id, const Disruption& disruption, PodId preemptor) {
  const Pod& pod = world_->cluster[id];
  const PodEnding cause = disruption.cause;
  const Millis work_lost = jobs_->pod_lost(id, disruption);
  const bool preempted = preemptor != kNo<PodId>;
  world_->publish(event::PodLost{world_->job_of(id), pod, world_->machines[pod.node], cause,
                                 work_lost, preempted ? &world_->job_of(preemptor) : nullptr,
                                 preempted ? &world_->cluster[preemptor] : nullptr});
  jobs_->fail_if_broken(pod.owner.job, cause);
}

void Losses::shut_down(PodId pod, PodEnding cause, Millis busy_for) {
  const JobId job = world_->cluster[pod].owner.job;
  kubelet_->shut_down(pod, cause, busy_for);
  jobs_->pod_gone(job);
}

}  // namespace muster
