#include "scheduler/kube/gang_scheduler.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace muster::kube {
namespace {

// kube-scheduler's longest back-off. Without a pause, a gang that can never start would evict the
// replacements of its victims for ever within one instant.
constexpr Millis kLongestPodBackOff = 10 * kSecond;
constexpr int kMostMovesOfNominations = 8;

}  // namespace

GangScheduler::GangScheduler(Cluster& cluster, SchedulerId id, SchedulingQueue::Order order)
    : cluster_(&cluster), id_(id), singles_(cluster, id, order) {}

Millis GangScheduler::next_cycle(Millis now) const {
  return std::min(singles_.next_cycle(now), std::max(now, next_timer()));
}

void GangScheduler::run_cycle(Cycle& cycle) {
  singles_.read_inbox(cycle.now);
  read_inbox(cycle);
  if (!cycle.is_dry_run) fire_timers(cycle);
  do {
    singles_.begin_pass(cycle);
    while (const auto item = singles_.queue().pop()) {
      std::size_t reported = cycle.bound.size();
      if (item->group == kNo<GroupId>) {
        singles_.attempt(item->pod, cycle);
      } else {
        serve(item->group, cycle);
      }
      for (; reported < cycle.bound.size() && cluster_->has_nominees(); ++reported)
        on_pod_bound(cycle.bound[reported], cycle);
    }
  } while (singles_.needs_another_pass());
  singles_.report_untried_pods(cycle);
}

void GangScheduler::read_inbox(Cycle& cycle) {
  cluster_->inbox(id_).read_groups([&](GroupId group) {
    on_group_changed(group);
    entries_.grown_to(group);
    if (!is_queued_as_it_stands(group)) requeue(group, cycle);
  });
}

// A change that leaves a group in its class does not cost the group its place.
bool GangScheduler::is_queued_as_it_stands(GroupId id) const {
  const Entry& entry = entries_[id];
  const Group& group = (*cluster_)[id];
  return entry.equivalence && (*entry.equivalence)->first.only == kNo<GroupId> && is_mine(id) &&
         entry.group_sequence == group.sequence &&
         !has_too_few_pods(group, cluster_->spec_of(id)) &&
         (*entry.equivalence)->first == signature_of(id);
}

bool GangScheduler::is_mine(GroupId group) const {
  return (*cluster_)[group].exists() && cluster_->spec_of(group).scheduler == id_;
}

void GangScheduler::leave_class(GroupId id) {
  const auto entry = std::exchange(entries_.grown_to(id).equivalence, std::nullopt);
  if (!entry || --(*entry)->second.groups > 0) return;
  singles_.queue().release((*entry)->second.id);
  classes_.erase(*entry);
}

void GangScheduler::requeue(GroupId id, Cycle& cycle) {
  SchedulingQueue& queue = singles_.queue();
  leave_class(id);
  const Group& group = (*cluster_)[id];
  if (!is_mine(id) || group.pending == 0) {
    queue.remove(id);
    return;
  }
  const GroupSpec& spec = cluster_->spec_of(id);
  if (spec.inadmissible || has_too_few_pods(group, spec)) {
    queue.remove(id);
    cycle.refused.push_back(
        {group.job, spec.inadmissible ? spec.inadmissible : Refusal{Reason::kTooFewPods}});
    return;
  }
  std::int32_t priority = std::numeric_limits<std::int32_t>::min();
  for (const ClassCount& class_count : group.class_counts) {
    if (class_count.pending > 0)
      priority = std::max(priority, cluster_->catalog()[class_count.cls].priority);
  }
  const auto entry = classes_.try_emplace(signature_of(id)).first;
  if (entry->second.groups++ == 0) entry->second.id = queue.new_class();
  entries_[id].equivalence = entry;
  entries_[id].group_sequence = group.sequence;
  if (queue.is_in_flight(id)) {
    queue.reclassify(entry->second.id, priority);
    return;
  }
  const PodId first = *std::ranges::find(group.pods, PodPhase::kPending,
                                         [&](PodId pod) { return (*cluster_)[pod].phase; });
  queue.add(id, entry->second.id, priority,
            {queued_at(id, cycle.now), (*cluster_)[first].sequence});
}

GangScheduler::Signature GangScheduler::signature_of(GroupId id) const {
  const Group& group = (*cluster_)[id];
  if (group.nominated > 0 || has_history(id) || cluster_->has_pins(id)) return {id, group.spec, {}};
  Signature signature{kNo<GroupId>, group.spec, group.class_counts};
  const GroupSpec& spec = cluster_->spec_of(id);
  // Once a group has its minimum, only the classes of its pending pods affect an attempt.
  if (group.held >= spec.min_member && !spec.min_resources) {
    for (ClassCount& class_count : signature.class_counts)
      class_count = {
          .cls = class_count.cls, .pending = std::min(class_count.pending, 1), .held = -1};
  }
  return signature;
}

void GangScheduler::serve(GroupId id, Cycle& cycle) {
  if (singles_.queue().known_refusal()) {
    refuse(id, (*entries_[id].equivalence)->second.result, cycle);
    return;
  }
  const std::uint64_t revision = cluster_->revision();
  const bool had_history = has_history(id);
  const std::size_t evictions = cycle.evictions.size();
  const AttemptResult result = attempt_unless_livelocked(id, cycle);
  if (cycle.evictions.size() > evictions &&
      std::exchange(entries_[id].evicted_at, cycle.now) != cycle.now)
    entries_[id].last_victim = cluster_->pods_created();
  if (cluster_->revision() != revision || has_history(id) != had_history) {
    read_inbox(cycle);
    if (!is_queued_as_it_stands(id)) requeue(id, cycle);
  }
  if (entries_[id].equivalence && result.why) refuse(id, result, cycle);
}

void GangScheduler::refuse(GroupId id, AttemptResult result, Cycle& cycle) {
  cycle.refused.push_back({(*cluster_)[id].job, result.why});
  (*entries_[id].equivalence)->second.result = result;
  singles_.queue().refuse(result.why, result.order);
}

// Moving a nomination makes every unschedulable gang active, including the gang that moved it. Pods
// with inter-pod constraints could displace each other in this way for ever, so after a few moves
// they keep their nominations until something else changes.
GangScheduler::AttemptResult GangScheduler::attempt_unless_livelocked(GroupId id, Cycle& cycle) {
  const ProgressMark now{cycle.now, cluster_->bindings(), cluster_->pods().in_use(),
                         cluster_->nodes().count()};
  if (std::exchange(entries_[id].progress, now) != now) entries_[id].moves = 0;
  if (entries_[id].moves == kMostMovesOfNominations) return entries_[id].result;
  const std::uint64_t room_revision = cluster_->room_revision();
  const AttemptResult result = attempt(id, cycle);
  entries_[id].moves += cluster_->room_revision() != room_revision ? 1 : 0;
  return entries_[id].result = result;
}

// Another scheduler can bind a victim's replacement to the node that a waiting gang is nominated
// to. The gang must not evict the replacement in the same instant, or simulated time would never
// advance.
GangAttempt GangScheduler::begin_attempt(GroupId group, Millis now) {
  const Entry& entry = entries_[group];
  return {*cluster_, placer(), group,
          entry.evicted_at == now ? entry.last_victim : cluster_->pods_created()};
}

void GangScheduler::bind(GangAttempt& gang, GroupId group, Cycle& cycle) {
  gang.bind(cycle);
  if ((*cluster_)[group].phase != GroupPhase::kRunning)
    cluster_->set_phase(group, GroupPhase::kRunning);
}

void GangScheduler::release(GangAttempt& gang, GroupId group, Cycle& cycle) {
  Millis& from = entries_[group].may_evict_in_vain_from;
  const std::size_t earlier = cycle.evictions.size();
  gang.release(cycle.now >= from, cycle);
  if (cycle.evictions.size() > earlier) from = cycle.now + kLongestPodBackOff;
}

}  // namespace muster::kube
