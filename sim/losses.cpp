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

void Losses::empty(NodeId node, PodEnding cause) {
  const std::vector<PodId> pods = world_->cluster.pods_in_order(node);
  std::vector<PodId> held = pods;
  std::erase_if(held, [&](PodId pod) { return !world_->cluster[pod].held(); });
  strike(held, cause);
  for (const PodId pod : pods) {
    kubelet_->remove(pod, cause);
    jobs_->pod_gone(world_->cluster[pod].owner.job);
  }
}

void Losses::drain(NodeId node) {
  std::vector<PodId> pods = world_->cluster.pods_in_order(node);
  std::erase_if(pods, [&](PodId pod) {
    return !world_->cluster[pod].held() || world_->job_of(pod).is_daemon();
  });
  strike(pods, PodEnding::kEvicted);
  for (const PodId pod : pods) shut_down(pod, PodEnding::kEvicted);
}

void Losses::evict(PodId pod) {
  strike({&pod, 1}, PodEnding::kEvicted);
  shut_down(pod, PodEnding::kEvicted);
}

void Losses::strike(std::span<const PodId> held, PodEnding cause) {
  for (const PodId pod : held) deadlocks_->before_blow_to(world_->job_of(pod));
  for (const PodId pod : held) world_->cluster.terminate_pod(pod);
  for (const PodId pod : held) tell_job(pod, cause);
}

void Losses::tell_job(PodId id, PodEnding cause, PodId preemptor) {
  const Pod& pod = world_->cluster[id];
  const Millis work_lost = jobs_->pod_lost(id, {cause});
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
