#include "sim/losses.hpp"

#include <algorithm>

namespace muster {

void Losses::preempt(std::span<const Eviction> evictions) {
  for (const Eviction& each : evictions) deadlocks_->before_blow_to(world_->job_of(each.victim));
  for (const auto& [victim, preemptor] : evictions) {
    tell_job(victim, PodEnding::kPreempted, preemptor);
  }
  for (const Eviction& eviction : evictions) shut_down(eviction.victim, PodEnding::kPreempted);
}

void Losses::interrupt(NodeId node) {
  Cluster& cluster = world_->cluster;
  std::vector<PodId> pods(cluster.pods_on(node).begin(), cluster.pods_on(node).end());
  std::ranges::sort(pods, {}, [&](PodId pod) { return cluster[pod].sequence; });
  std::vector<PodId> held = pods;
  std::erase_if(held, [&](PodId pod) { return !cluster[pod].held(); });

  for (const PodId pod : held) deadlocks_->before_blow_to(world_->job_of(pod));
  for (const PodId pod : held) cluster.terminate_pod(pod);
  for (const PodId pod : held) tell_job(pod, PodEnding::kInterrupted);
  for (const PodId pod : pods) {
    const JobId job = cluster[pod].owner.job;
    kubelet_->remove(pod, PodEnding::kInterrupted);
    jobs_->pod_gone(job);
  }
}

void Losses::evict(PodId pod) {
  deadlocks_->before_blow_to(world_->job_of(pod));
  world_->cluster.terminate_pod(pod);
  tell_job(pod, PodEnding::kEvicted);
  shut_down(pod, PodEnding::kEvicted);
}

void Losses::tell_job(PodId id, PodEnding cause, PodId preemptor) {
  const Pod& pod = world_->cluster[id];
  const Millis work_lost = jobs_->pod_lost(id, cause);
  const bool preempted = preemptor != kNo<PodId>;
  world_->publish(event::PodLost{world_->job_of(id), pod, world_->machines[pod.node], cause,
                                 work_lost, preempted ? &world_->job_of(preemptor) : nullptr,
                                 preempted ? &world_->cluster[preemptor] : nullptr});
  jobs_->fail_if_broken(pod.owner.job, cause);
}

void Losses::shut_down(PodId pod, PodEnding cause) {
  const JobId job = world_->cluster[pod].owner.job;
  kubelet_->shut_down(pod, cause);
  jobs_->pod_gone(job);
}

}  // namespace muster
