#pragma once

#include <span>
#include <vector>

#include "scheduler/core/scheduler.hpp"
#include "sim/deadlock/deadlock_watch.hpp"
#include "sim/jobs/job_controller.hpp"

namespace muster {

// Takes pods away from their jobs. All the pods of one disruption are marked as terminating before
// any job reacts, so each pod is reported under its true cause and not as deleted by its job.
class PodLossHandler {
 public:
  PodLossHandler(RunState& world, AttemptController& attempts, JobController& jobs,
                 DeadlockWatch& deadlocks)
      : world_(&world), attempts_(&attempts), jobs_(&jobs), deadlocks_(&deadlocks) {}

  // Requires: the scheduler has marked the victims as terminating.
  void preempt(std::span<const Eviction> evictions);
  // Stops a whole job for its scheduler, and then requeues or fails the job.
  void evict_job(const JobEviction& eviction);
  // Removes all the pods of these nodes at once, with no time to shut down.
  void remove_all_on(std::span<const NodeId> nodes, PodEnding cause);
  void remove_all_on(NodeId node, PodEnding cause) { remove_all_on({&node, 1}, cause); }
  // The pods that a drain evicts, in order of creation: all but terminating and DaemonSet pods.
  [[nodiscard]] std::vector<PodId> evictable_on(NodeId node) const;
  // Evicts bound or running pods, which then shut down. To save its work, each pod has its grace
  // period, or `notice` if that is shorter.
  void evict(std::span<const PodId> pods, PodEnding cause, Millis notice = 0);

 private:
  void terminate(std::span<const PodId> held, PodEnding cause, Millis notice, Millis node_lasts);
  void notify_job(PodId id, const Disruption& disruption, PodId preemptor = kNo<PodId>);
  void shut_down(PodId pod, PodEnding cause, Millis busy_for = 0);
  [[nodiscard]] Millis warning_for(PodId pod, Millis notice) const;

  RunState* world_;
  AttemptController* attempts_;
  JobController* jobs_;
  DeadlockWatch* deadlocks_;
};

}  // namespace muster
