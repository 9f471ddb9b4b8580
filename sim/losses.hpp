#pragma once

#include <span>
#include <vector>

#include "scheduler/scheduler.hpp"
#include "sim/deadlock_watch.hpp"
#include "sim/job_controller.hpp"

namespace muster {

// Takes pods from their jobs. All the pods of one blow are marked before any job reacts, so each
// counts under its true cause and not as a pod that its job then deleted.
class Losses {
 public:
  Losses(World& world, Kubelet& kubelet, JobController& jobs, DeadlockWatch& deadlocks)
      : world_(&world), kubelet_(&kubelet), jobs_(&jobs), deadlocks_(&deadlocks) {}

  // For victims that a scheduler has set terminating.
  void preempt(std::span<const Eviction> evictions);
  // Takes all of a node's pods at once.
  void empty(NodeId node, PodEnding cause);
  // Evicts all but those of DaemonSets, which get their time to shut down.
  void drain(NodeId node);
  // For a pod whose toleration of a NoExecute taint has run out.
  void evict(PodId pod);

 private:
  void strike(std::span<const PodId> held, PodEnding cause);
  void tell_job(PodId pod, PodEnding cause, PodId preemptor = kNo<PodId>);
  void shut_down(PodId pod, PodEnding cause);

  World* world_;
  Kubelet* kubelet_;
  JobController* jobs_;
  DeadlockWatch* deadlocks_;
};

}  // namespace muster
