#pragma once

#include <span>

#include "sim/jobs/attempt_controller.hpp"
#include "sim/jobs/submission/job_intake.hpp"

namespace muster {

// Decides what follows an attempt, as the job's operator would: a retry, or the end of the job. It
// frees the job's slot once the job's last pod is gone.
class JobController {
 public:
  JobController(RunState& world, Kubelet& kubelet, WorkModels& work, JobStateTracker& states,
                AttemptController& attempts, JobIntake& intake, const WaitingTimeTracker& waiting)
      : world_(&world),
        kubelet_(&kubelet),
        work_(&work),
        states_(&states),
        attempts_(&attempts),
        intake_(&intake),
        waiting_(&waiting) {}

  // Fails the attempt or the whole job, if `reaction` calls for that.
  void apply(Job& job, LossAction reaction, PodEnding cause);

  // These two are Kubelet::remove and Kubelet::shut_down, followed by the job's response.
  void remove_pod(PodId pod, PodEnding ending);
  void shut_down_pods(Job& job, std::span<const PodId> pods, PodEnding ending, Millis busy_for = 0);

  // These three handle EventKind::kJobFinish, kJobTimeout and kJobReconcile.
  void reach_milestone(Job& job);
  void time_out(Job& job);
  void reconcile(Job& job);

  // Deletes a replica that its service no longer wants.
  void remove_replica(Job& job) { end(job, JobResult::kUnfinished); }

  // Ends every live job as unfinished. With `for_good`, none of them could ever have finished.
  void close(bool for_good);

 private:
  void end(Job& job, JobResult result);
  void await_retry(Job& job);
  // Fails the attempt that has timed out. Returns false if that leaves the job no retry.
  [[nodiscard]] bool retry_after_timeout(Job& job);
  void delete_leftovers(Job& job);
  void after_pod_removal(Job& job);

  RunState* world_;
  Kubelet* kubelet_;
  WorkModels* work_;
  JobStateTracker* states_;
  AttemptController* attempts_;
  JobIntake* intake_;
  const WaitingTimeTracker* waiting_;
};

}  // namespace muster
