#include "scheduler/kube/pod_queue.hpp"

#include <algorithm>

namespace muster::kube {

void PodQueue::add(PodRef pod) {
  if (!cluster_->is(pod, PodPhase::kPending)) return;
  const Pod& state = (*cluster_)[pod.id];
  std::optional<BucketId>& bucket = bucket_of_.grown_to(state.cls);
  if (state.nominated != kNo<NodeId>) {
    open_bucket(pod, kNo<ClassId>);
  } else if (bucket) {
    buckets_[*bucket].pods.push_back(pod);
  } else {
    bucket = open_bucket(pod, state.cls);
  }
}

std::optional<PodId> PodQueue::front() {
  while (!active_.empty()) {
    const Head& head = active_.front();
    const PodRef pod = buckets_[head.bucket].pods.front();
    if (pod.sequence == head.sequence && cluster_->is(pod, PodPhase::kPending)) return pod.id;
    activate(leave_heap());
  }
  return std::nullopt;
}

void PodQueue::mark_front_unschedulable() { unschedulable_.push_back(leave_heap()); }

void PodQueue::single_out_front() {
  if (buckets_[active_.front().bucket].cls == kNo<ClassId>) return;
  const BucketId bucket = leave_heap();
  const PodRef pod = buckets_[bucket].pods.front();
  buckets_[bucket].pods.pop_front();
  activate(bucket);
  open_bucket(pod, kNo<ClassId>);
}

void PodQueue::move_all_to_active() {
  for (const BucketId bucket : unschedulable_) activate(bucket);
  unschedulable_.clear();
}

PodQueue::BucketId PodQueue::open_bucket(PodRef pod, ClassId cls) {
  const BucketId id = buckets_.acquire();
  Bucket& bucket = buckets_[id];
  bucket.pods.push_back(pod);
  bucket.priority = cluster_->class_of(pod.id).priority;
  bucket.cls = cls;
  activate(id);
  return id;
}

void PodQueue::activate(BucketId id) {
  Bucket& bucket = buckets_[id];
  while (!bucket.pods.empty() && !cluster_->is(bucket.pods.front(), PodPhase::kPending)) {
    bucket.pods.pop_front();
  }
  if (bucket.pods.empty()) {
    if (bucket.cls != kNo<ClassId>) bucket_of_[bucket.cls].reset();
    buckets_.release(id);
    return;
  }
  active_.push_back({bucket.priority, bucket.pods.front().sequence, id});
  std::push_heap(active_.begin(), active_.end());
}

PodQueue::BucketId PodQueue::leave_heap() {
  std::pop_heap(active_.begin(), active_.end());
  const BucketId bucket = active_.back().bucket;
  active_.pop_back();
  return bucket;
}

}  // namespace muster::kube
