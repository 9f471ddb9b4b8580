#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "scheduler/core/state/cluster.hpp"

namespace muster::kube {

// kube-scheduler's scheduling queue: the pending pods in order of priority, then creation.
//
// Pods of one class share a bucket. When the first is unschedulable the rest would be too, so the
// whole bucket moves to the unschedulable pool. A pass then costs the number of classes, however
// many pods wait.
class PodQueue {
 public:
  explicit PodQueue(const Cluster& cluster) : cluster_(&cluster) {}

  // Requires: pods come in order of creation.
  void add(PodRef pod);

  // The first pending pod among the active buckets.
  [[nodiscard]] std::optional<PodId> front();

  // This and single_out_front require that front() gave a pod, and that nothing was added or made
  // active since.
  void mark_front_unschedulable();
  // Moves the front pod to a separate bucket, because its nomination sets it apart from its class.
  void single_out_front();

  void move_all_to_active();
  [[nodiscard]] bool has_unschedulable() const { return !unschedulable_.empty(); }

 private:
  enum class BucketId : std::uint32_t {};

  struct Bucket {
    // May hold pods that are bound or gone; they are dropped on reaching the front.
    std::deque<PodRef> pods;
    std::int32_t priority = 0;
    // kNo for a pod that was singled out.
    ClassId cls = kNo<ClassId>;
  };

  struct Head {
    std::int32_t priority;
    std::uint64_t sequence;
    BucketId bucket;

    // The standard heap puts its greatest element on top.
    bool operator<(const Head& other) const {
      return priority != other.priority ? priority < other.priority : sequence > other.sequence;
    }
  };

  BucketId open_bucket(PodRef pod, ClassId cls);
  // Puts the bucket in the active heap, or frees it if it has no pending pod.
  void activate(BucketId bucket);
  BucketId leave_heap();

  const Cluster* cluster_;
  Slots<BucketId, Bucket> buckets_;
  IdVector<ClassId, std::optional<BucketId>> bucket_of_;
  std::vector<Head> active_;
  std::vector<BucketId> unschedulable_;
};

}  // namespace muster::kube
