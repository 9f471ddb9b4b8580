#pragma once

#include <span>
#include <vector>

#include "scheduler/core/scheduler.hpp"
#include "sim/deadlock/deadlock_watch.hpp"
#include "sim/jobs/job_controller.hpp"

namespace muster {

// Takes pods from their jobs. All the pods of one blow are marked before any job reacts, so each
// counts under its true cause and not as a pod that its job then deleted.
class Losses {
 public:
  Losses(World& world, Kubelet& kubelet, JobController& jobs, DeadlockWatch& deadlocks)
      : world_(&world), kubelet_(&kubelet), jobs_(&jobs), deadlocks_(&deadlocks) {}

  // For victims that a scheduler has set terminating.
  void preempt(std::span<const Eviction> evictions);
  void eviction(const JobEviction& eviction);
  // Takes all of a node's pods at once.
  void empty(NodeId node, PodEnding cause);
  // Those that a drain takes: held, and of no DaemonSet. In order of creation.
  [[nodiscard]] std::vector<PodId> evictable_on(NodeId node) const;
  // Evicts held pods, which get their time to shut down. For saving its work each has its grace
  // period, or `notice` if that is shorter.
  void evict(std::span<const PodId> pods, PodEnding cause, Millis notice = 0);

 private:
  void strike(std::span<const PodId> held, PodEnding cause, Millis notice);
  void tell_job(PodId pod, const Disruption& disruption, PodId preemptor = kNo<PodId>);
  void shut_down(PodId pod, PodEnding cause, Millis busy_for = 0);
  [[nodiscard]] Millis warning_for(PodId pod, Millis notice) const;

  World* world_;
  Kubelet* kubelet_;
  JobController* jobs_;
  DeadlockWatch* deadlocks_;
};

}  // namespace muster
