#include "sim/engine/scheduler_runner.hpp"

#include <algorithm>
#include <utility>

namespace muster {

SchedulerRunner::SchedulerRunner(RunState& world, const SchedulerFactory& factory,
                                 Listeners listeners)
    : world_(&world),
      listeners_(std::move(listeners)),
      nominators_first_(nominators_first(world.compiled->schedulers())) {
  for (const SchedulerId id : world.compiled->schedulers())
    schedulers_.push_back(factory(world.cluster, id));
}

Millis SchedulerRunner::next_cycle() {
  Millis next = kNever;
  for (const auto& scheduler : schedulers_)
    next = std::min(next, scheduler->next_cycle(world_->now));
  return next;
}

bool SchedulerRunner::has_timer() {
  return std::ranges::any_of(schedulers_,
                             [](const auto& each) { return each->next_timer() != kNever; });
}

void SchedulerRunner::run_cycles() {
  const bool has_nominees = world_->cluster.has_nominees();
  for (std::size_t place = 0; place < schedulers_.size(); ++place) {
    const std::size_t index = has_nominees ? nominators_first_[place] : place;
    if (schedulers_[index]->next_cycle(world_->now) != world_->now) continue;
    run_cycle(*schedulers_[index]);
    // The victims may be gone already, and their preemptors must get the first try at the room.
    if (!cycle_.evictions.empty() &&
        traits_of(world_->compiled->schedulers()[index]).is_kube_scheduler)
      return;
  }
}

void SchedulerRunner::run_kube_cycles() {
  for (const std::size_t index : nominators_first_) {
    if (!traits_of(world_->compiled->schedulers()[index]).is_kube_scheduler ||
        schedulers_[index]->next_cycle(world_->now) != world_->now)
      continue;
    run_cycle(*schedulers_[index]);
    if (!cycle_.evictions.empty()) return;
  }
}

void SchedulerRunner::run_kube_cycles_between_exits() {
  const bool is_first = std::exchange(last_exit_, world_->now) != world_->now;
  if (is_first || std::cmp_less_equal(world_->cluster.pending_count(), kMostAttemptsBetweenExits))
    run_kube_cycles();
}

void SchedulerRunner::run_cycle(Scheduler& scheduler) {
  if (scheduler.next_timer() <= world_->now) {
    listeners_.timer_expired();
    for (const GroupId group : scheduler.overdue(world_->now)) {
      if (world_->cluster[group].exists())
        listeners_.deadlocks->before_disruption_of(world_->jobs[world_->cluster[group].job]);
    }
  }
  cycle_.begin(world_->now);
  scheduler.run_cycle(cycle_);
  apply_decisions(scheduler);
}

void SchedulerRunner::apply_decisions(const Scheduler& scheduler) {
  for (const GroupId group : cycle_.admitted) prefetch(world_->jobs[world_->cluster[group].job]);
  if (cycle_.decided_anything()) listeners_.idle->note_activity();
  for (const auto& [id, pod] : cycle_.removed_placeholders)
    listeners_.kubelet->release(id, pod, PodEnding::kDeleted);
  for (const PodId pod : cycle_.created) listeners_.attempts->placeholder_created(pod);
  for (const GroupId group : cycle_.admitted) listeners_.attempts->admitted(group);
  listeners_.kubelet->expect(cycle_.bound);
  for (const PodId pod : cycle_.bound) {
    listeners_.kubelet->accept(pod);
    listeners_.attempts->pod_bound(pod);
  }
  for (const auto& [id, why] : cycle_.refused) {
    Job& job = world_->jobs[id];
    listeners_.waiting->refuse(job, scheduler.cause_of(why, job.plan->gang));
  }
  for (const JobId job : cycle_.expired) listeners_.idle->note_scheduler_timeout(world_->jobs[job]);
  listeners_.losses->preempt(cycle_.evictions);
  for (const JobEviction& eviction : cycle_.job_evictions) listeners_.losses->evict_job(eviction);
  if (cycle_.evictions.empty() || !world_->cluster.nodes_with_terminating_pods().empty()) return;
  // The victims needed no time to shut down, so no job waits for them.
  for (const auto& [job, why] : cycle_.refused) {
    if (why.reason == Reason::kVacating)
      listeners_.waiting->refuse(world_->jobs[job], {Reason::kCycle});
  }
}

}  // namespace muster
