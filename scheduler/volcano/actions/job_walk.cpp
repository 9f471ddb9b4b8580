#include "scheduler/volcano/actions/job_walk.hpp"

#include <algorithm>

namespace muster::volcano {
namespace {

// A search key for the first item of a bucket that comes after `served` in job order.
struct ServedJob {
  const PluginTiers* rules;
  JobKey bucket;
  JobKey served;

  friend bool operator<(const ServedJob& passed, const Backlog::Item& item) {
    return passed.served < passed.rules->aged(passed.bucket, item.age);
  }
};

}  // namespace

void JobWalk::start(const Backlog::Buckets& buckets) {
  heads_.clear();
  parked_.clear();
  for (const auto& [signature, bucket] : buckets) {
    const GroupId group = bucket.begin()->group;
    heads_.push_back({rules_->key_of(group), group, &bucket, bucket.begin()});
  }
  std::make_heap(heads_.begin(), heads_.end());
}

void JobWalk::advance(JobOutcome verdict) {
  std::pop_heap(heads_.begin(), heads_.end());
  const Head head = heads_.back();
  heads_.pop_back();
  if (verdict == JobOutcome::kRefusedForNow && head.bucket != nullptr) parked_.push_back(head);
  if (verdict == JobOutcome::kRefusedForNow || verdict == JobOutcome::kRefused) return;

  if (head.bucket != nullptr) resume_at(head, std::next(head.item));
  if (verdict == JobOutcome::kServedInPart) push({rules_->key_of(head.group), head.group});
  resume_parked_after(head.key);
}

void JobWalk::push(const Head& head) {
  heads_.push_back(head);
  std::push_heap(heads_.begin(), heads_.end());
}

void JobWalk::resume_at(Head head, Backlog::Bucket::const_iterator item) {
  if (item == head.bucket->end()) return;
  head.item = item;
  head.group = item->group;
  head.key = rules_->aged(head.key, item->age);
  push(head);
}

// The items before the served job would have been tried and refused, so each bucket resumes after
// it.
void JobWalk::resume_parked_after(const JobKey& served) {
  for (const Head& head : parked_)
    resume_at(head, head.bucket->upper_bound(ServedJob{rules_, head.key, served}));
  parked_.clear();
}

}  // namespace muster::volcano
