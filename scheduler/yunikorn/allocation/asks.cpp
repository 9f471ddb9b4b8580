#include "scheduler/yunikorn/allocation/asks.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <ranges>

#include "base/random.hpp"
#include "scheduler/yunikorn/allocation/placeholders.hpp"
#include "scheduler/yunikorn/preemption/guarantees.hpp"

namespace muster::yunikorn {
namespace {

Millis phase_of(Millis time) { return time % kAttemptInterval; }

// YuniKorn keeps reservations in hash maps, so it serves those of one queue in a random order.
QueueRank shuffled(QueueRank rank, const Group& group, const Cluster& cluster) {
  const RandomStream stream(cluster.break_tie(std::numeric_limits<std::uint32_t>::max()));
  return {static_cast<std::int64_t>(stream.branch(group.sequence)()), 0, rank.tie, rank.serial};
}

}  // namespace

Asks::Asks(const Cluster& cluster, const Applications& applications, const QueueCache& cache,
           const Reservations& reservations)
    : cluster_(&cluster),
      applications_(&applications),
      cache_(&cache),
      reservations_(&reservations),
      order_(cluster, cache),
      reserved_(cache.size()),
      unreserved_(cache.size()) {}

void Asks::set_time(Millis now) {
  if (std::exchange(now_, now) == now) return;
  if (const auto due = attempts_.find(phase_of(now)); due != attempts_.end()) {
    for (Buckets& buckets : due->second | std::views::values) buckets.move_all_to_active();
  }
}

Millis Asks::next_attempt() const {
  if (attempts_.empty()) return kNever;
  const auto later = attempts_.upper_bound(phase_of(now_));
  return now_ - phase_of(now_) +
         (later != attempts_.end() ? later->first : attempts_.begin()->first + kAttemptInterval);
}

void Asks::clear(GroupId id) {
  Entry& entry = entries_.grown_to(id);
  dequeue(entry);
  entry.sets.clear();
  for (const ClassCount& each : entry.pending)
    order_.count(entry.leaf, cluster_->catalog()[each.cls], -each.pending);
  entry.pending.clear();
}

Refusal Asks::refresh(GroupId id) {
  clear(id);
  const Group& group = (*cluster_)[id];
  if (!applications_->has(id) || group.pending == 0) {
    delays_.set(id, kNever);
    return {};
  }
  Entry& entry = entries_[id];
  entry.leaf = index_of(cluster_->spec_of(id).queue);
  boost::container::small_vector<ClassId, 4> held_back;
  for (const ClassCount& each : group.class_counts) {
    if (awaits_placeholders(group, each.cls, cluster_->catalog())) held_back.push_back(each.cls);
  }
  Millis next_delay = kNever;
  for (const PodId each : group.pods | std::views::reverse) {
    const Pod& pod = (*cluster_)[each];
    if (pod.phase != PodPhase::kPending || !is_submitted(pod, (*applications_)[id])) continue;
    auto count = std::ranges::find(entry.pending, pod.cls, &ClassCount::cls);
    if (count == entry.pending.end())
      count = entry.pending.insert(count, ClassCount{.cls = pod.cls});
    ++count->pending;
    if (std::ranges::count(held_back, pod.cls) == 0)
      next_delay = std::min(next_delay, add(entry, each));
  }
  for (const ClassCount& each : entry.pending)
    order_.count(entry.leaf, cluster_->catalog()[each.cls], each.pending);
  delays_.set(id, next_delay);
  return enqueue(id);
}

Millis Asks::add(Entry& entry, PodId id) {
  const Pod& pod = (*cluster_)[id];
  const bool is_reserved = reservations_->node_of(id) != kNo<NodeId>;
  auto set = std::ranges::find_if(entry.sets, [&](const AskSet& each) {
    return each.cls == pod.cls && each.is_reserved == is_reserved && each.pin == pod.pin;
  });
  if (set == entry.sets.end()) set = entry.sets.insert(set, AskSet{pod.cls, is_reserved, pod.pin});
  const auto age = [&](PodId each) { return (*cluster_)[each].sequence; };
  const bool is_oldest = set->pods.empty() || age(set->pods.back()) > pod.sequence;
  set->pods.insert(is_oldest
                       ? set->pods.end()
                       : std::ranges::lower_bound(set->pods, pod.sequence, std::greater(), age),
                   id);

  AttemptTimes& times = attempt_times_.grown_to(id);
  if (times.sequence != pod.sequence) times = {pod.sequence, first_attempt_of(id, entry.leaf)};
  if (times.first > now_) return times.first;
  const Millis phase = phase_of(times.first);
  if (may_attempt(id) && std::ranges::count(set->attempts, phase, &Attempts::phase) == 0)
    set->attempts.push_back({phase});
  return kNever;
}

Millis Asks::first_attempt_of(PodId id, std::size_t leaf) const {
  const Pod& pod = (*cluster_)[id];
  if (!config_in(cluster_->catalog().settings()).preempts || !cluster_->class_of(id).may_preempt ||
      !Guarantees::apply_to(leaf, *cache_))
    return kNever;
  return std::max(now_, batch_of(pod, (*applications_)[pod.group])->created +
                            (*cache_)[leaf].config->properties.preemption_delay);
}

bool Asks::may_attempt(PodId id) const {
  const Pod& pod = (*cluster_)[id];
  return attempt_times_[id].first <= now_ &&
         !(*applications_)[pod.group].preemptors.contains(pod.sequence);
}

Refusal Asks::enqueue(GroupId id) {
  Entry& entry = entries_[id];
  if (entry.sets.empty()) return {};
  const Group& group = (*cluster_)[id];
  const Catalog& catalog = cluster_->catalog();
  const ApplicationState& state = (*applications_)[id];
  entry.is_first = !state.has_begun;
  std::int32_t priority = std::numeric_limits<std::int32_t>::min();
  for (const ClassCount& each : entry.pending)
    priority = std::max(priority, catalog[each.cls].priority);
  QueueRank rank = rank_in_leaf((*cache_)[entry.leaf], group, state.created, priority, catalog);
  Refusal known;
  for (AskSet& set : entry.sets) {
    // Within an application: by the pod's priority, and then in order of creation.
    rank.serial = (std::uint64_t{urgency_of(catalog[set.cls].priority)} << 32U) +
                  static_cast<std::uint32_t>((*cluster_)[set.pods.back()].sequence);
    Buckets& buckets = (set.is_reserved ? reserved_ : unreserved_)[entry.leaf];
    set.position = buckets.add({set.cls, entry.is_first, kNo<GroupId>, set.pin},
                               set.is_reserved ? shuffled(rank, group, *cluster_) : rank, id);
    if (!known) known = buckets.refusal_at(*set.position);
    for (Attempts& each : set.attempts) {
      each.position = attempts_[each.phase][entry.leaf].add(
          {set.cls, entry.is_first, set.is_reserved ? id : kNo<GroupId>, set.pin}, rank, id);
    }
  }
  return known;
}

void Asks::dequeue(Entry& entry) {
  for (AskSet& set : entry.sets) {
    (set.is_reserved ? reserved_ : unreserved_)[entry.leaf].remove(set.position);
    for (Attempts& each : set.attempts) dequeue(entry.leaf, each);
  }
}

void Asks::dequeue(std::size_t leaf, Attempts& attempts) {
  std::map<std::size_t, Buckets>& leaves = attempts_[attempts.phase];
  leaves[leaf].remove(attempts.position);
  if (leaves[leaf].empty()) leaves.erase(leaf);
  if (leaves.empty()) attempts_.erase(attempts.phase);
}

Asks::Buckets* Asks::buckets_of(std::size_t leaf, Purpose purpose) {
  if (purpose == Purpose::kAllocateReserved) return &reserved_[leaf];
  if (purpose == Purpose::kAllocate) return &unreserved_[leaf];
  const auto due = attempts_.find(phase_of(now_));
  if (due == attempts_.end()) return nullptr;
  const auto own = due->second.find(leaf);
  return own == due->second.end() ? nullptr : &own->second;
}

std::optional<Asks::Turn> Asks::turn_in_leaf(std::size_t leaf, Purpose purpose) {
  Buckets* buckets = order_.has_asks(leaf) ? buckets_of(leaf, purpose) : nullptr;
  const auto head = buckets != nullptr ? buckets->front() : std::nullopt;
  if (!head) return std::nullopt;
  return Turn{purpose, head->group, leaf, buckets->signature_at(head->position), head->position};
}

std::optional<Asks::Turn> Asks::turn_in(std::size_t queue, bool of_reserved) {
  if (!order_.has_asks(queue)) return std::nullopt;
  if ((*cache_)[queue].config->is_leaf) {
    if (of_reserved) return turn_in_leaf(queue, Purpose::kAllocateReserved);
    // An ask tries the nodes before it tries to preempt.
    const auto allocation = turn_in_leaf(queue, Purpose::kAllocate);
    const auto attempt = turn_in_leaf(queue, Purpose::kPreempt);
    return !attempt || (allocation && allocation->position.rank <= attempt->position.rank)
               ? allocation
               : attempt;
  }
  const auto arrival = [&](const Turn& turn) { return (*cluster_)[turn.group].age.arrival; };
  std::optional<Turn> best;
  QueueOrder::Standing best_standing{};
  for (const std::size_t child : (*cache_)[queue].children) {
    const auto turn = turn_in(child, of_reserved);
    if (!turn) continue;
    const QueueOrder::Standing standing = order_.standing_of(child);
    if (best) {
      const std::partial_ordering order = order_.compare(best_standing, standing);
      if (std::is_lt(order) || (!std::is_gt(order) && arrival(*best) < arrival(*turn))) continue;
    }
    best = turn;
    best_standing = standing;
  }
  return best;
}

std::optional<Asks::Turn> Asks::next_turn() {
  const auto reserved =
      reservations_->empty() ? std::nullopt : turn_in(QueueCache::kRoot, /*of_reserved=*/true);
  return reserved ? reserved : turn_in(QueueCache::kRoot, /*of_reserved=*/false);
}

Asks::AskSet& Asks::set_of(const Turn& turn) {
  const bool is_reserved =
      turn.purpose == Purpose::kAllocateReserved || turn.signature.reserver != kNo<GroupId>;
  return *std::ranges::find_if(entries_[turn.group].sets, [&](const AskSet& each) {
    return each.cls == turn.signature.cls && each.is_reserved == is_reserved &&
           each.pin == turn.signature.pin;
  });
}

std::optional<PodId> Asks::take_attempt(const Turn& turn) {
  AskSet& set = set_of(turn);
  bool has_failed = false;
  for (const PodId pod : set.pods | std::views::reverse) {
    AttemptTimes& times = attempt_times_[pod];
    if (!may_attempt(pod) || phase_of(times.first) != phase_of(now_)) continue;
    if (std::exchange(times.latest, now_) != now_) return pod;
    has_failed = true;
    // Asks without a reservation all fail as the first did.
    if (!set.is_reserved) break;
  }
  if (has_failed) {
    mark_unschedulable(turn, {Reason::kCycle});
  } else {
    const auto spent = std::ranges::find(set.attempts, phase_of(now_), &Attempts::phase);
    dequeue(turn.leaf, *spent);
    set.attempts.erase(spent);
  }
  return std::nullopt;
}

void Asks::settle(const Turn& turn, PodId pod) {
  Entry& entry = entries_[turn.group];
  std::vector<PodId>& pods = set_of(turn).pods;
  pods.erase(std::next(std::find(pods.rbegin(), pods.rend(), pod)).base());
  const bool is_bound = (*cluster_)[pod].held();
  if (is_bound) {
    const auto count = std::ranges::find(entry.pending, turn.signature.cls, &ClassCount::cls);
    if (--count->pending == 0) entry.pending.erase(count);
    order_.count(turn.leaf, cluster_->class_of(pod), -1);
    const bool keeps_rank = !pods.empty() && entry.sets.size() == 1 && !entry.is_first &&
                            turn.purpose == Purpose::kAllocate &&
                            !(*cache_)[turn.leaf].config->properties.sorts_fairly;
    if (keeps_rank) return;
  }
  dequeue(entry);
  if (!is_bound) add(entry, pod);
  std::erase_if(entry.sets, [](const AskSet& set) { return set.pods.empty(); });
  enqueue(turn.group);
}

void Asks::mark_unschedulable(const Turn& turn, Refusal why) {
  buckets_of(turn.leaf, turn.purpose)->mark_unschedulable(turn.position, why);
}

void Asks::move_all_to_active() {
  for (std::size_t queue = 0; queue < cache_->size(); ++queue) {
    if (!order_.has_asks(queue)) continue;
    reserved_[queue].move_all_to_active();
    unreserved_[queue].move_all_to_active();
  }
}

}  // namespace muster::yunikorn
