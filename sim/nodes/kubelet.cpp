#include "sim/nodes/kubelet.hpp"

#include <algorithm>
#include "scheduler/core/registry.hpp"

namespace muster {

Kubelet::Kubelet(RunState& world)
    : world_(&world),
      has_kube_scheduler_(std::ranges::any_of(world.compiled->schedulers(), [](SchedulerId id) {
        return traits_of(id).is_kube_scheduler;
      })) {}

// Prefetches in three passes: each reads records that the previous pass fetched.
void Kubelet::expect(std::span<const PodId> pods) {
  const Cluster& cluster = world_->cluster;
  for (const PodId pod : pods) {
    prefetch(cluster[pod]);
    prefetch(records_.grown_to(pod));
  }
  const auto is_placed = [&](PodId pod) { return cluster[pod].node != kNo<NodeId>; };
  for (const PodId pod : pods | std::views::filter(is_placed)) {
    cluster.prefetch(cluster[pod].node);
    prefetch(world_->machines[cluster[pod].node]);
  }
  for (const PodId pod : pods | std::views::filter(is_placed)) {
    for (Observer* observer : world_->observers)
      observer->expect(pod, cluster[pod].owner.job, world_->machines[cluster[pod].node]);
  }
}

void Kubelet::accept(PodId id, bool existing) {
  const Cluster& cluster = world_->cluster;
  const Pod& pod = cluster[id];
  Job& job = world_->job_of(id);
  world_->publish(event::PodBound{job, pod, world_->machines[pod.node], existing, id});

  records_.grown_to(id) = {.attempt = job.attempts};
  check_taints(id);
  if (job.role_of(pod).is_placeholder) {
    job.in_cluster.placeholder_bound();
    return;
  }

  const Millis start = world_->now + world_->scenario().timing.pod_startup;
  if (starting_.empty()) world_->events.schedule(start, EventKind::kPodsStart, 0);
  starting_.push_back({start, cluster.ref(id)});
}

void Kubelet::check_taints(NodeId node) {
  for (const PodId pod : world_->cluster.pods_in_order(node)) {
    if (world_->cluster[pod].held()) check_taints(pod);
  }
}

// An eviction that is already scheduled keeps its time, unless the pod must now go at once or may
// stay for good.
void Kubelet::check_taints(PodId pod) {
  const Cluster& cluster = world_->cluster;
  const NodeKind& kind = cluster.nodes().kinds()[cluster.nodes().kind_of(cluster[pod].node)];
  const Millis allowed =
      allowed_stay(kind.taints, cluster.class_of(pod).pod->constraints.tolerations);
  EventQueue::Id& timer = records_[pod].timer;
  if (allowed == kNever || allowed == 0) world_->events.cancel(timer);
  if (allowed == kNever || world_->events.is_pending(timer)) return;
  timer = world_->events.schedule(world_->now + allowed, EventKind::kPodEviction, index_of(pod));
}

const std::vector<PodId>& Kubelet::start_pods() {
  started_.clear();
  for (; !starting_.empty() && starting_.front().time == world_->now; starting_.pop_front()) {
    const PodRef pod = starting_.front().pod;
    if (!world_->cluster.is(pod, PodPhase::kBound)) continue;
    world_->cluster.start_pod(pod.id);
    started_.push_back(pod.id);
  }
  if (!starting_.empty()) world_->events.schedule(starting_.front().time, EventKind::kPodsStart, 0);
  return started_;
}

Millis Kubelet::shutdown_time(PodId pod) const {
  return std::min(world_->scenario().timing.pod_shutdown,
                  world_->cluster.class_of(pod).pod->grace_period);
}

void Kubelet::shut_down(PodId pod, PodEnding ending, Millis busy_for) {
  if (std::max(shutdown_time(pod), busy_for) == 0 || world_->cluster[pod].node == kNo<NodeId>) {
    remove(pod, ending);
  } else {
    begin_shutdown(pod, ending, busy_for);
  }
}

void Kubelet::begin_shutdown(PodId pod, PodEnding ending, Millis busy_for) {
  remove_later(pod, ending, std::max(shutdown_time(pod), busy_for));
}

void Kubelet::exit(PodId pod, PodEnding ending, bool among_others) {
  const bool is_watched =
      has_kube_scheduler_ && world_->cluster.pending_count() > 0 && world_->cluster[pod].held();
  if (is_watched && (among_others || world_->events.has_ending_at(world_->now))) {
    remove_later(pod, ending, 0);
  } else {
    remove(pod, ending);
  }
}

void Kubelet::remove_later(PodId pod, PodEnding ending, Millis delay) {
  Cluster& cluster = world_->cluster;
  if (cluster[pod].held()) cluster.terminate_pod(pod);
  PodRecord& record = records_[pod];
  record.ending = ending;
  world_->events.cancel(record.timer);
  record.timer = world_->events.schedule(world_->now + delay, EventKind::kPodGone, index_of(pod));
}

void Kubelet::remove(PodId id, PodEnding ending) {
  release(id, world_->cluster[id], ending);
  world_->cluster.remove_pod(id);
}

void Kubelet::release(PodId id, const Pod& pod, PodEnding ending) {
  Job& job = world_->jobs[pod.owner.job];
  if (pod.node != kNo<NodeId>) {
    PodRecord& record = records_[id];
    world_->events.cancel(record.timer);
    world_->publish(event::PodReleased{job, pod, world_->machines[pod.node],
                                       record.ending.value_or(ending), record.attempt, id});
  }
  const RolePlan& role = job.role_of(pod);
  job.in_cluster.pod_removed(role, /*had_node=*/pod.node != kNo<NodeId>);
  world_->quotas.charge(role, -1);
}

}  // namespace muster
