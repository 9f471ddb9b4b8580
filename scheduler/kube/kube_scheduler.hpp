#pragma once

#include "scheduler/kube/kube_policy.hpp"
#include "scheduler/kube/pod_queue.hpp"
#include "scheduler/kube/preemption.hpp"
#include "scheduler/node_chooser.hpp"
#include "scheduler/scheduler.hpp"

namespace muster::kube {

// kube-scheduler: pods one at a time, by priority, with preemption. An idle scheduler does not wait
// out a pod's back-off, so a refused pod is tried again as soon as anything could help it.
class KubeScheduler final : public Scheduler {
 public:
  KubeScheduler(Cluster& cluster, SchedulerId id);

  [[nodiscard]] Millis next_turn(Millis now) const override;
  void take_turn(Turn& turn) override;

 private:
  // Each acts on the pod at the front of the queue.
  void attempt(PodId pod, Turn& turn);
  void refuse(PodId pod, Refusal why, Turn& turn);
  void preempt(PodId pod, const Preemption& preemption, Turn& turn);

  void tell_newcomers_why(Turn& turn);

  [[nodiscard]] std::optional<NodeId> node_for(PodId pod);
  [[nodiscard]] Rejection check_nominated_node(PodId pod);
  [[nodiscard]] bool awaits_victims(PodId pod);

  Cluster* cluster_;
  SchedulerId id_;
  KubePolicy policy_;
  NodeChooser chooser_;
  PreemptionSearch preemption_;
  PodQueue queue_;
  std::uint64_t relief_seen_ = 0;
  std::vector<PodRef> newcomers_;
  IdVector<ClassId, Refusal> last_refusal_;
};

}  // namespace muster::kube
