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
  WorkModel& work = work_->of(job);
  const std::vector<PodId> timed_out = timed_out_executors(job);
  const int pods = static_cast<int>(attempt.pods.size());
  // A driver submits no stage while it waits for its first executors.
  const Millis start = attempt.has_run ? 0 : attempt.allocator->start_time(attempt.running.workers);
  if (start > world_->now && job.plan->job_template->allocation->dynamic)
    world_->request_reconcile(job, start);
  const ExecutorAllocator::Decision decision = attempt.allocator->decide(
      world_->now,
      {.pending = pods + static_cast<int>(attempt.missing.size()) - attempt.running.all(),
       .running = attempt.running.workers,
       .terminating = job.in_cluster.all() - job.in_cluster.placeholders() - pods,
       .demand = start > world_->now ? 0 : work.demand(job),
       .timed_out = static_cast<int>(timed_out.size())});
  creator_->create_more(job.id, decision.create);
  cancel_pending(job, decision.cancel);
  for (const PodId pod : timed_out | std::views::take(decision.release)) {
    work.worker_released(job, pod);
    delete_executor(job, pod);
  }
  world_->request_reconcile(job, decision.next_decision);
  return decision.cancel + decision.release > 0;
}

// The newest come first. The job is reconciled again when the next one times out.
std::vector<PodId> ExecutorController::timed_out_executors(Job& job) {
  std::vector<PodId> pods;
  if (!job.plan->job_template->allocation->dynamic) return pods;
  for (const auto& [pod, time] : work_->of(job).release_times(job)) {
    if (time <= world_->now) {
      pods.push_back(pod);
    } else {
      world_->request_reconcile(job, time);
    }
  }
  std::ranges::sort(pods, std::greater(), [&](PodId pod) { return world_->cluster[pod].sequence; });
  return pods;
}

// The newest go first.
void ExecutorController::cancel_pending(Job& job, int count) {
  Attempt& attempt = job.attempt;
  for (; count > 0 && !attempt.missing.empty(); --count) attempt.missing.pop_back();
  attempt.over_quota &= !attempt.missing.empty();
  if (count == 0) return;
  std::vector<PodId> pods(attempt.pods.rbegin(), attempt.pods.rend());
  std::erase_if(pods, [&](PodId id) {
    const Pod& pod = world_->cluster[id];
    return pod.has_run || job.role_of(pod).role->kind != RoleKind::kWorker;
  });
  for (const PodId pod : pods | std::views::take(count)) delete_executor(job, pod);
}

void ExecutorController::delete_executor(Job& job, PodId pod) {
  job.attempt.remove_pod(pod, world_->cluster[pod], RoleKind::kWorker);
  kubelet_->shut_down(pod, PodEnding::kDeleted);
  creator_->schedule_quota_retry();
}

}  // namespace muster
