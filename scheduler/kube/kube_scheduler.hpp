#pragma once

#include <optional>
#include <vector>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/kube/placement/placer.hpp"
#include "scheduler/kube/pod_queue.hpp"

namespace muster::kube {

// kube-scheduler: pods one at a time, by priority, with preemption. An idle scheduler does not wait
// out a pod's back-off, so a refused pod is tried again as soon as anything could help it.
class KubeScheduler final : public Scheduler {
 public:
  KubeScheduler(Cluster& cluster, SchedulerId id);

  [[nodiscard]] Millis next_cycle(Millis now) const override;
  void run_cycle(Cycle& cycle) override;

  // The steps of a cycle, for a scheduler that has gangs in the same queue.
  void read_inbox();
  [[nodiscard]] std::optional<PodId> front();
  // Requires: front() gave the pod.
  void attempt(PodId pod, Cycle& cycle);
  void report_untried_pods(Cycle& cycle);
  [[nodiscard]] Placer& placer() { return placer_; }

 private:
  void refuse(PodId pod, Refusal why, Cycle& cycle);

  Cluster* cluster_;
  SchedulerId id_;
  Placer placer_;
  PodQueue queue_;
  std::uint64_t room_revision_seen_ = 0;
  std::vector<PodRef> new_pods_;
  IdVector<ClassId, Refusal> last_refusal_;
};

}  // namespace muster::kube
