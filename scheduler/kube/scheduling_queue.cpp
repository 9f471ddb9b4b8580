#include "scheduler/kube/scheduling_queue.hpp"

#include <algorithm>
#include <utility>

namespace muster::kube {
namespace {

// Compares the members of one bucket.
auto goes_before(SchedulingQueue::Order order) {
  return [order](const auto& one, const auto& other) {
    if (order == SchedulingQueue::Order::kArrival && one.arrived != other.arrived)
      return one.arrived < other.arrived;
    return one.position < other.position;
  };
}

}  // namespace

SchedulingQueue::SchedulingQueue(const Cluster& cluster, std::int64_t highest_position)
    : cluster_(&cluster),
      backoff_(cluster.catalog().settings().plugins.get<BackoffSettings>()),
      highest_position_(highest_position) {}

SchedulingQueue::EquivalenceId SchedulingQueue::new_class() {
  const EquivalenceId id = classes_.acquire();
  classes_[id].references = 1;
  classes_[id].refusal = {};
  return id;
}

void SchedulingQueue::release(EquivalenceId id) {
  if (--classes_[id].references == 0) classes_.release(id);
}

void SchedulingQueue::add(PodRef pod, EquivalenceId id, Millis now) {
  const Member member{
      {.pod = pod.id, .version = pod.sequence}, now, static_cast<std::int64_t>(pod.sequence)};
  if (const BucketId untried = classes_[id].untried; untried != kNo<BucketId>) {
    buckets_[untried].members.push_back(member);
  } else {
    activate(classes_[id].untried = open_bucket(member, id, cluster_->class_of(pod.id).priority));
  }
}

void SchedulingQueue::add(GroupId gang, EquivalenceId id, std::int32_t priority, Arrival arrival) {
  const Item item{.group = gang, .version = ++gang_versions_.grown_to(gang)};
  activate(
      open_bucket({item, arrival.time, static_cast<std::int64_t>(arrival.serial)}, id, priority));
}

void SchedulingQueue::wake(Millis now, const std::function<bool(const Item&)>& may_fit) {
  ++wakes_;
  std::erase_if(unschedulable_, [&](EquivalenceId id) {
    std::vector<BucketId>& waiting = classes_[id].unschedulable;
    while (!waiting.empty() && !prune(waiting.back())) waiting.pop_back();
    if (!waiting.empty() && !may_fit(buckets_[waiting.back()].members.front().item)) return false;
    for (const BucketId each : waiting) {
      Bucket& bucket = buckets_[each];
      bucket.attempts.add_flushes_until(now, backoff_);
      bucket.backoff_end = bucket.attempts.is_backing_off(now, backoff_)
                               ? bucket.attempts.backoff_end(backoff_)
                               : kBackoffIsOver;
      activate(each);
    }
    waiting.clear();
    return true;
  });
}

void SchedulingQueue::fail_first(int count, Millis now) {
  begin_pass(now);
  std::vector<BucketId> failed;
  while (std::ssize(failed) < count && pop()) {
    split_off(buckets_[in_flight_].equivalence, buckets_[in_flight_].priority);
    Bucket& bucket = buckets_[failed.emplace_back(std::exchange(in_flight_, kNo<BucketId>))];
    if (bucket.order == Order::kLastAttempt || bucket.attempts.count == 0) {
      bucket.order = Order::kLastAttempt;
      bucket.offset = next_position_++ - bucket.members.front().position;
    }
    bucket.attempts.add(now, backoff_);
    bucket.backoff_end = bucket.attempts.backoff_end(backoff_);
    bucket.pass = pass_;
  }
  for (const BucketId id : failed) activate(id);
}

void SchedulingQueue::begin_pass(Millis now) {
  now_ = now;
  ++pass_;
  shifted_rank_.reset();
  next_position_ = 0;
}

std::optional<SchedulingQueue::Item> SchedulingQueue::pop() {
  if (in_flight_ != kNo<BucketId>) activate(std::exchange(in_flight_, kNo<BucketId>));
  while (!active_.empty()) {
    std::pop_heap(active_.begin(), active_.end());
    const BucketId id = active_.back().bucket;
    active_.pop_back();
    if (const Item& item = buckets_[id].members.front().item; is_waiting(item)) {
      in_flight_ = id;
      return item;
    }
    activate(id);
  }
  if (next_position_ > highest_position_) renumber();
  return std::nullopt;
}

bool SchedulingQueue::is_in_flight(GroupId gang) const {
  if (in_flight_ == kNo<BucketId>) return false;
  const Item& item = buckets_[in_flight_].members.front().item;
  return item.group == gang && is_waiting(item);
}

Refusal SchedulingQueue::known_refusal() const {
  const EquivalenceClass& cls = classes_[buckets_[in_flight_].equivalence];
  return cls.refused_after_wakes == wakes_ ? cls.refusal : Refusal();
}

void SchedulingQueue::reclassify(EquivalenceId id, std::int32_t priority) {
  if (buckets_[in_flight_].equivalence != id) split_off(id, priority);
}

void SchedulingQueue::split_off(EquivalenceId id, std::int32_t priority) {
  const BucketId rest = in_flight_;
  in_flight_ = open_bucket(Member(buckets_[rest].members.front()), id, priority);
  Bucket& from = buckets_[rest];
  Bucket& to = buckets_[in_flight_];
  to.order = from.order;
  to.attempts = from.attempts;
  to.backoff_end = from.backoff_end;
  to.pass = from.pass;
  to.offset = from.offset;
  from.members.pop_front();
  activate(rest);
}

void SchedulingQueue::refuse(Refusal why, Order order) {
  const BucketId id = std::exchange(in_flight_, kNo<BucketId>);
  Bucket& bucket = buckets_[id];
  const Rank rank = rank_of(bucket);
  if (std::exchange(bucket.order, order) != order &&
      !std::ranges::is_sorted(bucket.members, goes_before(order)))
    std::ranges::stable_sort(bucket.members, goes_before(order));
  if (order == Order::kLastAttempt) move_behind_earlier_refusals(bucket, rank);
  bucket.attempts.add(now_, backoff_);
  bucket.pass = pass_;

  EquivalenceClass& cls = classes_[bucket.equivalence];
  cls.refusal = why;
  cls.refused_after_wakes = wakes_;
  if (cls.untried == id) cls.untried = kNo<BucketId>;
  if (cls.unschedulable.empty()) unschedulable_.push_back(bucket.equivalence);
  for (auto other = cls.unschedulable.rbegin();
       other != cls.unschedulable.rend() && buckets_[*other].pass == pass_; ++other) {
    if (buckets_[*other].attempts.count != bucket.attempts.count || buckets_[*other].order != order)
      continue;
    *other = merge(*other, id);
    return;
  }
  cls.unschedulable.push_back(id);
}

// The buckets of one rank are all shifted alike, so their items stay interleaved as they were.
void SchedulingQueue::move_behind_earlier_refusals(Bucket& bucket, const Rank& rank) {
  if (std::exchange(shifted_rank_, rank) != rank)
    shift_ = next_position_ - (bucket.members.front().position + bucket.offset);
  bucket.offset += shift_;
  next_position_ = std::max(next_position_, bucket.members.back().position + bucket.offset + 1);
}

// The smaller bucket is moved, and it seldom overlaps much of the larger.
SchedulingQueue::BucketId SchedulingQueue::merge(BucketId one, BucketId other) {
  if (buckets_[one].members.size() < buckets_[other].members.size()) std::swap(one, other);
  std::deque<Member>& kept = buckets_[one].members;
  std::deque<Member>& moved = buckets_[other].members;
  for (Member& member : moved) member.position += buckets_[other].offset - buckets_[one].offset;
  const auto before = goes_before(buckets_[one].order);
  const auto from = std::ranges::upper_bound(kept, moved.front(), before);
  const auto overlap = std::upper_bound(from, kept.end(), moved.back(), before) - from;
  const auto first = kept.insert(from, moved.begin(), moved.end());
  const auto middle = first + std::ssize(moved);
  if (overlap > 0) std::inplace_merge(first, middle, middle + overlap, before);
  moved.clear();
  close_bucket(other);
  return one;
}

// Shifting two interleaved buckets apart doubles the range of their positions.
void SchedulingQueue::renumber() {
  std::vector<Member*> members;
  for (Bucket& bucket : buckets_) {
    if (bucket.order == Order::kArrival) continue;
    for (Member& member : bucket.members) members.emplace_back(&member)->position += bucket.offset;
    bucket.offset = 0;
  }
  std::ranges::stable_sort(members, {}, &Member::position);
  next_position_ = 0;
  for (Member* member : members) member->position = next_position_++;
}

bool SchedulingQueue::is_waiting(const Item& item) const {
  return item.group != kNo<GroupId> ? gang_versions_[item.group] == item.version
                                    : cluster_->is({item.pod, item.version}, PodPhase::kPending);
}

SchedulingQueue::Rank SchedulingQueue::rank_of(const Bucket& bucket) {
  const bool by_arrival = bucket.order == Order::kArrival;
  return {bucket.backoff_end, -std::int64_t{bucket.priority},
          by_arrival ? bucket.members.front().arrived : bucket.attempts.last,
          by_arrival ? std::numeric_limits<std::uint64_t>::max() : bucket.pass};
}

SchedulingQueue::BucketId SchedulingQueue::open_bucket(const Member& member, EquivalenceId id,
                                                       std::int32_t priority) {
  const BucketId opened = buckets_.acquire();
  Bucket& bucket = buckets_[opened];
  bucket.members.push_back(member);
  bucket.equivalence = id;
  bucket.priority = priority;
  bucket.order = Order::kArrival;
  bucket.attempts = {};
  bucket.backoff_end = kBackoffIsOver;
  bucket.offset = 0;
  ++classes_[id].references;
  return opened;
}

void SchedulingQueue::close_bucket(BucketId id) {
  const EquivalenceId equivalence = buckets_[id].equivalence;
  if (classes_[equivalence].untried == id) classes_[equivalence].untried = kNo<BucketId>;
  release(equivalence);
  buckets_.release(id);
}

bool SchedulingQueue::prune(BucketId id) {
  std::deque<Member>& members = buckets_[id].members;
  while (!members.empty() && !is_waiting(members.front().item)) members.pop_front();
  if (members.empty()) close_bucket(id);
  return !members.empty();
}

void SchedulingQueue::activate(BucketId id) {
  if (!prune(id)) return;
  const Bucket& bucket = buckets_[id];
  active_.push_back({rank_of(bucket), bucket.members.front().position + bucket.offset, id});
  std::push_heap(active_.begin(), active_.end());
}

}  // namespace muster::kube
