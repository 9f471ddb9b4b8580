#include "sim/kubelet.hpp"

#include <algorithm>

namespace muster {

void Kubelet::accept(PodId id) {
  const Cluster& cluster = world_->cluster;
  const Pod& pod = cluster[id];
  const Job& job = world_->job_of(id);
  world_->publish(event::PodBound{job, pod, world_->machines[pod.node]});

  Stay& stay = stays_.grown_to(id) = {.attempt = job.attempts};
  const NodeKind& kind = cluster.nodes().kinds()[cluster.nodes().kind_of(pod.node)];
  const Millis allowed =
      allowed_stay(kind.taints, cluster.class_of(id).pod->constraints.tolerations);
  if (allowed != kNever) {
    stay.timer = world_->agenda.book(world_->now + allowed, Due::kPodEviction, index_of(id));
  }

  const Millis start = world_->now + world_->scenario().timing.pod_startup;
  if (starting_.empty()) world_->agenda.book(start, Due::kPodsStart, 0);
  starting_.push_back({start, cluster.ref(id)});
}

const std::vector<PodId>& Kubelet::start_due() {
  started_.clear();
  for (; !starting_.empty() && starting_.front().time == world_->now; starting_.pop_front()) {
    const PodRef pod = starting_.front().pod;
    if (!world_->cluster.is(pod, PodPhase::kBound)) continue;
    world_->cluster.start_pod(pod.id);
    started_.push_back(pod.id);
  }
  if (!starting_.empty()) world_->agenda.book(starting_.front().time, Due::kPodsStart, 0);
  return started_;
}

void Kubelet::shut_down(PodId pod, PodEnding ending) {
  Cluster& cluster = world_->cluster;
  const Millis delay =
      std::min(world_->scenario().timing.pod_shutdown, cluster.class_of(pod).pod->grace_period);
  if (delay == 0 || cluster[pod].node == kNo<NodeId>) {
    remove(pod, ending);
    return;
  }
  if (cluster[pod].held()) cluster.terminate_pod(pod);
  Stay& stay = stays_[pod];
  stay.ending = ending;
  world_->agenda.cancel(stay.timer);
  stay.timer = world_->agenda.book(world_->now + delay, Due::kPodGone, index_of(pod));
}

void Kubelet::remove(PodId id, PodEnding ending) {
  const Pod& pod = world_->cluster[id];
  Job& job = world_->job_of(id);
  if (pod.node != kNo<NodeId>) {
    Stay& stay = stays_[id];
    world_->agenda.cancel(stay.timer);
    world_->publish(event::PodReleased{job, pod, world_->machines[pod.node],
                                       stay.ending.value_or(ending), stay.attempt});
  }
  --job.pods_in_cluster;
  world_->cluster.remove_pod(id);
}

}  // namespace muster
