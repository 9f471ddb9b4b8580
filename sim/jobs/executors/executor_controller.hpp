#pragma once

#include <vector>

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
  [[nodiscard]] std::vector<PodId> timed_out_executors(Job& job);
  void cancel_pending(Job& job, int count);
  void delete_executor(Job& job, PodId pod);

  RunState* world_;
  Kubelet* kubelet_;
  PodCreator* creator_;
  WorkModels* work_;
};

}  // namespace muster
