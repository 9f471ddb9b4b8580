#include "sim/jobs/executors/executor_controller.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

namespace muster {

void ExecutorController::start_if_driver_runs(Job& job) {
  const JobTemplate& job_template = *job.plan->job_template;
  Attempt& attempt = job.attempt;
  if (!job_template.allocation || attempt.allocator || attempt.running.coordinators <= 0) return;
  attempt.allocator.emplace(*job_template.allocation, job_template.workers(), world_->now);
  work_->of(job).driver_started(job);
}

bool ExecutorController::reconcile(Job& job) {
  Attempt& attempt = job.attempt;
  const int pods = static_cast<int>(attempt.pods.size());
  const ExecutorAllocator::Decision decision = attempt.allocator->decide(
      world_->now,
      {.pending = pods + static_cast<int>(attempt.missing.size()) - attempt.running.all(),
       .running = attempt.running.workers,
       .terminating = job.in_cluster.all() - job.in_cluster.placeholders() - pods,
       .demand = work_->of(job).demand(job)});
  creator_->create_more(job.id, decision.create);
  remove_executors(job, decision.remove);
  world_->request_reconcile(job, decision.next_decision);
  return decision.remove > 0;
}

// Executors that do not run are removed before those that do, and the newest first.
void ExecutorController::remove_executors(Job& job, int count) {
  Attempt& attempt = job.attempt;
  for (; count > 0 && !attempt.missing.empty(); --count) attempt.missing.pop_back();
  attempt.over_quota &= !attempt.missing.empty();
  if (count == 0) return;
  WorkModel& work = work_->of(job);
  std::vector<PodId> pods(attempt.pods.rbegin(), attempt.pods.rend());
  std::erase_if(pods, [&](PodId pod) {
    return job.role_of(world_->cluster[pod]).role->kind != RoleKind::kWorker ||
           !work.is_idle(job, pod);
  });
  std::ranges::stable_partition(pods, [&](PodId pod) { return !world_->cluster[pod].has_run; });
  for (const PodId pod : pods | std::views::take(count)) {
    work.idle_worker_removed(job, pod);
    attempt.remove_pod(pod, world_->cluster[pod], RoleKind::kWorker);
    kubelet_->shut_down(pod, PodEnding::kDeleted);
  }
  creator_->schedule_quota_retry();
}

}  // namespace muster
