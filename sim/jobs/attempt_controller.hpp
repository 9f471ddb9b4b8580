#pragma once

#include <span>

#include "scheduler/core/scheduler.hpp"
#include "sim/jobs/executors/executor_controller.hpp"
#include "sim/jobs/job_state_tracker.hpp"
#include "sim/jobs/pod_creator.hpp"
#include "sim/nodes/kubelet.hpp"
#include "sim/work/work_models.hpp"

namespace muster {

// Runs one attempt of a job: it creates the attempt's group and pods, keeps the pace of the work in
// step with the running pods, and deletes the pods at the end. JobController decides what follows.
class AttemptController {
 public:
  AttemptController(RunState& world, Kubelet& kubelet, WorkModels& work, JobStateTracker& states)
      : world_(&world),
        kubelet_(&kubelet),
        work_(&work),
        states_(&states),
        creator_(world),
        executors_(world, kubelet, creator_, work) {}
  AttemptController(const AttemptController&) = delete;
  AttemptController& operator=(const AttemptController&) = delete;

  void begin(Job& job);
  // Removes the attempt's group and deletes its pods. With `lets_pods_linger`, pods of a role that
  // lingers become the job's leftovers instead.
  void end(Job& job, PodEnding ending, bool lets_pods_linger);
  // Like `end`, for an attempt that another will follow.
  void end_for_retry(Job& job);
  // Begins a new attempt in the same group, so the job keeps its place in the admitter's queue.
  // This uses up no retry.
  void suspend(Job& job);

  // These four recreate an attempt that a dump shows under way.
  void adopt(Job& job);
  // Creates the pod whatever the quotas say.
  PodId adopt_pod(PodOwner owner) { return creator_.adopt(owner); }
  // If a quota refuses the pod, creation is tried again whenever a pod is removed.
  void create_pod(PodOwner owner);
  // Takes an adopted pod out of the attempt, and begins the pod's shutdown.
  void terminate_adopted_pod(PodId pod);

  // Notifications from schedulers and the kubelet.
  void admitted(GroupId group);
  void placeholder_created(PodId pod) { creator_.count(world_->cluster[pod].owner); }
  void pod_bound(PodId pod);
  void pods_started(std::span<const PodId> pods);
  // Stops the work of the jobs on a node whose failure has yet to be detected.
  void node_failed(NodeId node);
  // Retries whatever waited for pods to be gone: refused pods, and the job's new executors.
  void pods_removed(Job& job);

  // Each of these two sets the job's work back, and returns how the job must react.
  [[nodiscard]] DisruptionEffect pod_lost(PodId id, Disruption disruption);
  [[nodiscard]] DisruptionEffect evicted(Job& job, JobEviction::Fate fate);

  // Sets the job's timer to the earlier of its own timeout and `attempt_timeout_at`.
  void set_timeout(Job& job, Millis attempt_timeout_at);
  // Deletes the pods of the completions that have timed out. Returns false if the job must fail.
  [[nodiscard]] bool time_out_completions(Job& job);

  // Handles EventKind::kCompletionDone.
  void finish_completion(PodId pod);
  // Handles EventKind::kQuotaFreed.
  void retry_quotas();
  // Creates and deletes pods until the attempt has those that it should have now.
  void reconcile(Job& job);
  // Tells the work model which pods run, and schedules the next milestone of the work.
  void update_pace(Job& job);

 private:
  void hang(Job& job, PodId id);
  void account_for_hang(Job& job, bool runs);
  void finish_initializers(Job& job);
  [[nodiscard]] DisruptionEffect spend_loss_budget(Job& job, PodId id, const Disruption& disruption,
                                                   DisruptionEffect effect);
  void remove_from_attempt(Job& job, PodId id);
  void request_replacement(Job& job, const Pod& pod);
  void remove_placeholders(const Job& job);

  RunState* world_;
  Kubelet* kubelet_;
  WorkModels* work_;
  JobStateTracker* states_;
  PodCreator creator_;
  ExecutorController executors_;
};

}  // namespace muster
