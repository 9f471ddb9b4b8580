#pragma once

#include <deque>
#include <vector>

#include "sim/engine/world.hpp"

namespace muster {

// A pod's life on its node: start-up, the end of a toleration, shutdown and release.
class Kubelet {
 public:
  explicit Kubelet(World& world) : world_(&world) {}

  // Fetches all that binding or releasing these pods will touch.
  void expect(std::span<const PodId> pods);
  // For a pod that was just bound, or that a dump shows bound.
  void accept(PodId pod, bool existing = false);
  // For a node whose taints have changed.
  void review_taints(NodeId node);
  // Answers EventKind::kPodsStart. Returns the pods that now run, in order of binding.
  [[nodiscard]] const std::vector<PodId>& start_due();

  // Deletes a pod in any phase. One on a node keeps its room until it has shut down, and `ending`
  // is reported then. That takes at least `busy_for`.
  void shut_down(PodId pod, PodEnding ending, Millis busy_for = 0);
  // The same for a pod on a node, but it goes no sooner than the next appointments.
  void begin_shutdown(PodId pod, PodEnding ending, Millis busy_for = 0);
  // Removes a pod at once. One that was already shutting down keeps the ending that it had.
  void remove(PodId pod, PodEnding ending);
  // The same for a pod that its scheduler has already taken out of the cluster.
  void see_off(PodId id, const Pod& pod, PodEnding ending);

  // Call first on taking EventKind::kPodGone or EventKind::kPodEviction.
  void timer_rang(PodId pod) { stays_[pod].timer = kNo<EventQueue::Id>; }

 private:
  struct Stay {
    int attempt = 0;
    std::optional<PodEnding> ending;
    EventQueue::Id timer = kNo<EventQueue::Id>;
  };

  struct Starting {
    Millis time;
    PodRef pod;
  };

  void review_taints(PodId pod);
  [[nodiscard]] Millis shutdown_time(PodId pod) const;

  World* world_;
  IdVector<PodId, Stay> stays_;
  // Start-up takes the same time for all, so one appointment serves the whole line.
  std::deque<Starting> starting_;
  std::vector<PodId> started_;
};

}  // namespace muster
