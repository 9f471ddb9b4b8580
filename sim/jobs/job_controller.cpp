#include "sim/jobs/job_controller.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace muster {

void JobController::apply(Job& job, LossAction reaction, PodEnding cause) {
  if (reaction < LossAction::kFailAttempt) return;
  world_->publish_unless_background(job, event::AttemptFailed{job, name_of(cause)});
  if (reaction == LossAction::kFailJob) {
    end(job, JobResult::kFailed);
  } else {
    await_retry(job);
  }
}

void JobController::await_retry(Job& job) {
  attempts_->end_for_retry(job);
  attempts_->set_timeout(job, kNever);
  states_->set(job, JobState::kRetry);
}

void JobController::remove_pod(PodId pod, PodEnding ending) {
  Job& job = world_->job_of(pod);
  kubelet_->remove(pod, ending);
  after_pod_removal(job);
}

void JobController::shut_down_pods(Job& job, std::span<const PodId> pods, PodEnding ending,
                                   Millis busy_for) {
  for (const PodId pod : pods) kubelet_->shut_down(pod, ending, busy_for);
  after_pod_removal(job);
}

// A new attempt's pods have the same names as the last attempt's, so it waits until those are gone.
void JobController::after_pod_removal(Job& job) {
  attempts_->pods_removed(job);
  if (job.in_cluster.all() > 0) return;
  if (job.state() == JobState::kRetry) {
    world_->request_reconcile(job, world_->now + job.plan->workload->delay_after(job.failures()));
  } else if (job.state() == JobState::kEnded) {
    job.timers.cancel_reconcile(world_->events);
    states_->set(job, JobState::kVacant);
    world_->jobs.release(job.id);
  }
}

void JobController::reach_milestone(Job& job) {
  if (work_->of(job).reach_milestone(job)) {
    job.started = std::min(job.started, world_->now);
    end(job, JobResult::kSucceeded);
    return;
  }
  attempts_->update_pace(job);
  world_->request_reconcile(job, world_->now);
}

void JobController::time_out(Job& job) {
  job.failure = FailureCause::kTimeout;
  if (world_->now < job.timeout_at && retry_after_timeout(job)) {
    after_pod_removal(job);
    return;
  }
  job.work_lost += work_->of(job).timed_out(job);
  end(job, JobResult::kTimedOut);
}

bool JobController::retry_after_timeout(Job& job) {
  if (work_->of(job).has_independent_pods()) return attempts_->time_out_completions(job);
  if (!job.plan->workload->retries_timeout(job.timeouts + 1, job.failures())) return false;
  ++job.timeouts;
  job.work_lost += work_->of(job).evicted(job, /*fatal=*/false);
  world_->publish_unless_background(job, event::AttemptFailed{job, "timeout"});
  await_retry(job);
  return true;
}

void JobController::reconcile(Job& job) {
  if (job.state() == JobState::kHeld || job.state() == JobState::kRetry) {
    attempts_->begin(job);
  } else if (job.state() == JobState::kEnded) {
    delete_leftovers(job);
  } else if (job.attempt.is_rejected) {
    job.failure = FailureCause::kScheduler;
    end(job, JobResult::kFailed);
  } else if (world_->now >= job.attempt.start_deadline) {
    time_out(job);
  } else {
    attempts_->reconcile(job);
  }
}

void JobController::end(Job& job, JobResult result) {
  const bool succeeded = result == JobResult::kSucceeded;
  const bool had_permit = intake_->has_permit(job);
  const Refusal waiting = result == JobResult::kTimedOut ? waiting_->reason_of(job) : Refusal{};
  WorkDone work = work_->of(job).work_done(job, world_->now);
  if (!succeeded) work.kept = work.checkpoints.kept = 0;
  job.timers.cancel_timeout(world_->events);
  attempts_->end(job, succeeded ? PodEnding::kSucceeded : PodEnding::kDeleted,
                 /*lets_pods_linger=*/result != JobResult::kTimedOut);
  job.result = result;
  states_->set(job, JobState::kEnded);
  const bool late = (succeeded ? world_->now : kNever) > job.deadline;
  world_->publish_unless_background(job, event::JobEnded{job, late, waiting, work});
  intake_->job_ended(job, had_permit);
  after_pod_removal(job);
}

void JobController::delete_leftovers(Job& job) {
  const Cluster& cluster = world_->cluster;
  for (const PodRef pod : std::exchange(job.leftovers, {})) {
    if (cluster.is(pod, PodPhase::kBound) || cluster.is(pod, PodPhase::kRunning))
      kubelet_->shut_down(pod.id, PodEnding::kDeleted);
  }
  after_pod_removal(job);
}

void JobController::close(bool for_good) {
  std::vector<std::pair<Job*, Refusal>> left;
  for (Job& job : world_->jobs) {
    if (job.live()) left.emplace_back(&job, waiting_->reason_of(job));
  }
  std::ranges::sort(left, {}, [](const auto& each) { return each.first->arrival; });
  for (const auto& [job, waiting] : left) {
    const bool late = (for_good ? kNever : world_->now + 1) > job->deadline;
    job->work_lost += job->attempt.hang.take_work_lost(world_->now);
    states_->set(*job, JobState::kEnded);
    const WorkDone work = work_->of(*job).work_done(*job, world_->now);
    world_->publish_unless_background(*job, event::JobEnded{*job, late, waiting, work});
  }
}

}  // namespace muster
