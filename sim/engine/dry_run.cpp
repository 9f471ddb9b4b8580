#include "sim/engine/dry_run.hpp"

#include "scheduler/core/registry.hpp"

namespace muster {

DryRun::DryRun(Cluster cluster, std::span<const SchedulerId> schedulers, Millis now)
    : cluster_(std::move(cluster)), nominators_first_(nominators_first(schedulers)), now_(now) {
  cluster_.refill_inboxes();
  for (const SchedulerId id : schedulers) schedulers_.push_back(make_scheduler(cluster_, id));
}

void DryRun::end_jobs(const std::function<bool(JobId)>& ended) {
  for (const GroupId id : cluster_.groups().ids()) {
    if (cluster_[id].exists() && ended(cluster_[id].job)) cluster_.remove_group(id);
  }
  for (const PodId id : cluster_.pods().ids()) {
    if (cluster_[id].phase != PodPhase::kGone && ended(cluster_[id].owner.job))
      cluster_.remove_pod(id);
  }
}

bool DryRun::settle() {
  bool decided = false;
  Cycle cycle{.is_dry_run = true};
  std::uint64_t revision = 0;
  do {
    revision = cluster_.revision();
    const bool has_nominees = cluster_.has_nominees();
    for (std::size_t place = 0; place < schedulers_.size(); ++place) {
      cycle.begin(now_);
      schedulers_[has_nominees ? nominators_first_[place] : place]->run_cycle(cycle);
      decided |= cycle.decided_anything();
      for (const auto& [job, why] : cycle.refused) refusals_.grown_to(job) = why;
      for (const auto& [victim, preemptor] : cycle.evictions)
        preemptions_.push_back({cluster_[victim], cluster_[preemptor]});
      for (const JobEviction& eviction : cycle.job_evictions) evict_job(eviction);
    }
    start_and_remove_pods();
  } while (cluster_.revision() != revision);
  return decided;
}

// In a dry run, an evicted job is not requeued.
void DryRun::evict_job(const JobEviction& eviction) {
  for (const Pod& pod : cluster_.pods()) {
    if (pod.held() && pod.owner.job == eviction.job)
      preemptions_.push_back({pod, {.owner = {eviction.preemptor}}});
  }
  end_jobs([&](JobId job) { return job == eviction.job; });
}

void DryRun::start_and_remove_pods() {
  for (const PodId pod : cluster_.pods().ids()) {
    if (cluster_[pod].phase == PodPhase::kBound) cluster_.start_pod(pod);
    if (cluster_[pod].phase == PodPhase::kTerminating) cluster_.remove_pod(pod);
  }
}

}  // namespace muster
