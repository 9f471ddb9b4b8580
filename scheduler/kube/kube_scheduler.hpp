#pragma once

#include <optional>
#include <vector>
#include "scheduler/core/scheduler.hpp"
#include "scheduler/kube/placement/placer.hpp"
#include "scheduler/kube/queueing_hints.hpp"
#include "scheduler/kube/scheduling_queue.hpp"

namespace muster::kube {

// kube-scheduler: pods one at a time, in the order of its queue, with preemption.
class KubeScheduler final : public Scheduler {
 public:
  KubeScheduler(Cluster& cluster, SchedulerId id,
                SchedulingQueue::Order order = SchedulingQueue::Order::kLastAttempt);

  [[nodiscard]] Millis next_cycle(Millis now) const override;
  void run_cycle(Cycle& cycle) override;

  // The steps of a cycle, for a scheduler that has gangs in the same queue. A cycle has a pass for
  // as long as its own decisions could let other pods fit.
  void read_inbox(Millis now);
  void begin_pass(Cycle& cycle);
  [[nodiscard]] bool needs_another_pass() const {
    return queue_.has_unschedulable() && hints_.has_news();
  }
  // Requires: the pod is in flight in the queue.
  void attempt(PodId pod, Cycle& cycle);
  void report_untried_pods(Cycle& cycle);

  [[nodiscard]] Placer& placer() { return placer_; }
  [[nodiscard]] SchedulingQueue& queue() { return queue_; }

 private:
  [[nodiscard]] bool wakes(PodId pod, Cycle& cycle);
  void refuse(PodId pod, Refusal why, Cycle& cycle);

  Cluster* cluster_;
  SchedulerId id_;
  SchedulingQueue::Order order_;
  Placer placer_;
  QueueingHints hints_;
  SchedulingQueue queue_;
  IdVector<ClassId, std::optional<SchedulingQueue::EquivalenceId>> equivalence_of_;
  // By PodId, the Pod::sequence of a pod whose nomination or pin has set it apart from its class.
  IdVector<PodId, std::uint64_t> singled_out_;
  std::vector<PodRef> new_pods_;
  IdVector<ClassId, Refusal> last_refusal_;
};

}  // namespace muster::kube
