#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "scheduler/core/state/cluster.hpp"

namespace muster::kube {

// The pending pods in order of priority, then creation.
//
// Pods of one class stand in one line. When its first is refused the rest would be too, so the
// whole line sleeps, and a pass costs the number of classes whatever the backlog.
class PodQueue {
 public:
  explicit PodQueue(const Cluster& cluster) : cluster_(&cluster) {}

  // Requires: pods come in order of creation.
  void add(PodRef pod);

  // The first pod that is pending and awake.
  [[nodiscard]] std::optional<PodId> front();

  // Each requires that front() gave a pod, and that nothing was added or woken since.
  void put_front_to_sleep();
  // Moves the pod to a line of its own, as its fate now differs from that of its class.
  void single_out_front();

  void wake_all();
  [[nodiscard]] bool has_sleepers() const { return !asleep_.empty(); }

 private:
  enum class LineId : std::uint32_t {};

  struct Line {
    // May hold pods that are bound or gone; they are dropped on reaching the front.
    std::deque<PodRef> pods;
    std::int32_t priority = 0;
    // kNo for a pod that was singled out.
    ClassId cls = kNo<ClassId>;
  };

  struct Head {
    std::int32_t priority;
    std::uint64_t sequence;
    LineId line;

    // The heap's top is its greatest.
    bool operator<(const Head& other) const {
      return priority != other.priority ? priority < other.priority : sequence > other.sequence;
    }
  };

  LineId open_line(PodRef pod, ClassId cls);
  // Puts the line in the heap, or closes it if it has no pending pod.
  void enter(LineId line);
  LineId leave_heap();

  const Cluster* cluster_;
  Slots<LineId, Line> lines_;
  IdVector<ClassId, std::optional<LineId>> line_of_;
  std::vector<Head> awake_;
  std::vector<LineId> asleep_;
};

}  // namespace muster::kube
