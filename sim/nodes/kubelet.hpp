#pragma once

#include <deque>
#include <vector>

#include "sim/engine/world.hpp"

namespace muster {

// A pod's life on its node: start-up, the end of a toleration, shutdown and release.
class Kubelet {
 public:
  explicit Kubelet(RunState& world);

  // Prefetches the memory that binding or releasing these pods will touch.
  void expect(std::span<const PodId> pods);
  // Takes charge of a pod that was just bound, or that a dump shows bound.
  void accept(PodId pod, bool existing = false);
  // Schedules or cancels the evictions of a node's pods after the node's taints have changed.
  void check_taints(NodeId node);
  // Handles EventKind::kPodsStart. Returns the pods that have just started, in order of binding.
  [[nodiscard]] const std::vector<PodId>& start_pods();

  // Deletes a pod in any phase. A pod on a node keeps its resources until it has shut down, which
  // takes at least `busy_for`, and `ending` is reported then.
  void shut_down(PodId pod, PodEnding ending, Millis busy_for = 0);
  // Like shut_down for a pod on a node, but the pod is always removed by a later event.
  void begin_shutdown(PodId pod, PodEnding ending, Millis busy_for = 0);
  // Removes a pod whose containers have ended. Pods never end in quite the same moment, and
  // kube-scheduler reacts to each. So if that could matter, a later event of this instant removes
  // it.
  void exit(PodId pod, PodEnding ending, bool among_others);
  // Removes a pod at once. A pod that was already shutting down keeps the ending that it had.
  void remove(PodId pod, PodEnding ending);
  // Like `remove`, for a pod that its scheduler has already taken out of the cluster.
  void release(PodId id, const Pod& pod, PodEnding ending);

  [[nodiscard]] Millis shutdown_time(PodId pod) const;

 private:
  struct PodRecord {
    int attempt = 0;
    std::optional<PodEnding> ending;
    EventQueue::Id timer = kNo<EventQueue::Id>;
  };

  struct Starting {
    Millis time;
    PodRef pod;
  };

  void check_taints(PodId pod);
  void remove_later(PodId pod, PodEnding ending, Millis delay);

  RunState* world_;
  bool has_kube_scheduler_;
  IdVector<PodId, PodRecord> records_;
  // Start-up takes the same time for every pod, so one event at a time serves the whole queue.
  std::deque<Starting> starting_;
  std::vector<PodId> started_;
};

}  // namespace muster
