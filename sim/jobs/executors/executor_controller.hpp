#pragma once

#include "sim/jobs/pod_creator.hpp"
#include "sim/nodes/kubelet.hpp"
#include "sim/work/work_models.hpp"

namespace muster {

// Creates and deletes a driver's executors, as the attempt's ExecutorAllocator decides.
class ExecutorController {
 public:
  ExecutorController(RunState& world, Kubelet& kubelet, PodCreator& creator, WorkModels& work)
      : world_(&world), kubelet_(&kubelet), creator_(&creator), work_(&work) {}

  // Gives the attempt its allocator, if the job has a driver that has just begun to run.
  void start_if_driver_runs(Job& job);
  // Returns whether it removed any executors. Requires: the attempt has an allocator.
  [[nodiscard]] bool reconcile(Job& job);

 private:
  void remove_executors(Job& job, int count);

  RunState* world_;
  Kubelet* kubelet_;
  PodCreator* creator_;
  WorkModels* work_;
};

}  // namespace muster
