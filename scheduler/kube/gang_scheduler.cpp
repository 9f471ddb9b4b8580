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

GangScheduler::GangScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster), id_(id), singles_(cluster, id) {}

Millis GangScheduler::next_cycle(Millis now) const {
  if (!buckets_.empty() && cluster_->room_revision() != room_revision_seen_) return now;
  return std::min(singles_.next_cycle(now), std::max(now, next_timer()));
}

void GangScheduler::run_cycle(Cycle& cycle) {
  singles_.read_inbox();
  read_inbox(cycle);
  if (!cycle.is_dry_run) fire_timers(cycle);
  while (true) {
    if (std::exchange(room_revision_seen_, cluster_->room_revision()) != cluster_->room_revision())
      buckets_.move_all_to_active();
    const auto pod = singles_.front();
    const auto head = buckets_.front();
    std::size_t reported = cycle.bound.size();
    if (pod && (!head || goes_before(*pod, *head))) {
      singles_.attempt(*pod, cycle);
    } else if (head) {
      serve(head->group, cycle);
    } else {
      break;
    }
    for (; reported < cycle.bound.size() && cluster_->has_nominees(); ++reported)
      on_pod_bound(cycle.bound[reported], cycle);
  }
  singles_.report_untried_pods(cycle);
}

void GangScheduler::read_inbox(Cycle& cycle) {
  cluster_->inbox(id_).read_groups([&](GroupId group) {
    on_group_changed(group);
    requeue(group, cycle);
  });
}

bool GangScheduler::is_mine(GroupId group) const {
  return (*cluster_)[group].exists() && cluster_->spec_of(group).scheduler == id_;
}

bool GangScheduler::goes_before(PodId pod, const EquivalenceQueue<Signature>::Head& head) const {
  return std::pair(-std::int64_t{cluster_->class_of(pod).priority}, (*cluster_)[pod].sequence) <
         std::pair(head.position.rank.major, entries_[head.group].sequence);
}

void GangScheduler::requeue(GroupId id, Cycle& cycle) {
  Entry& entry = entries_.grown_to(id);
  buckets_.remove(entry.position);
  const Group& group = (*cluster_)[id];
  if (!is_mine(id) || group.pending == 0) return;
  const GroupSpec& spec = cluster_->spec_of(id);
  if (spec.inadmissible || has_too_few_pods(group, spec)) {
    cycle.refused.push_back(
        {group.job, spec.inadmissible ? spec.inadmissible : Refusal{Reason::kTooFewPods}});
    return;
  }
  std::int32_t priority = std::numeric_limits<std::int32_t>::min();
  for (const ClassCount& class_count : group.class_counts) {
    if (class_count.pending > 0)
      priority = std::max(priority, cluster_->catalog()[class_count.cls].priority);
  }
  const PodId first = *std::ranges::find(group.pods, PodPhase::kPending,
                                         [&](PodId pod) { return (*cluster_)[pod].phase; });
  entry.sequence = (*cluster_)[first].sequence;
  // A requeued group goes behind the groups that were refused at the same time.
  const Millis time = queued_at(id);
  entry.position =
      buckets_.add(signature_of(id), {-std::int64_t{priority}, time, time, entry.sequence}, id);
  if (const Refusal why = buckets_.refusal_at(*entry.position))
    cycle.refused.push_back({group.job, why});
}

GangScheduler::Signature GangScheduler::signature_of(GroupId id) const {
  const Group& group = (*cluster_)[id];
  if (group.nominated > 0 || has_history(id)) return {id, group.spec, {}};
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
  const std::uint64_t revision = cluster_->revision();
  const bool had_history = has_history(id);
  const std::size_t evictions = cycle.evictions.size();
  const AttemptResult result = attempt_unless_livelocked(id, cycle);
  if (cycle.evictions.size() > evictions &&
      std::exchange(entries_[id].evicted_at, cycle.now) != cycle.now)
    entries_[id].last_victim = cluster_->pods_created();
  if (cluster_->revision() != revision || has_history(id) != had_history) {
    read_inbox(cycle);
    requeue(id, cycle);
  }
  if (!entries_[id].position || !result.why) return;
  cycle.refused.push_back({(*cluster_)[id].job, result.why});
  buckets_.mark_unschedulable(
      *entries_[id].position, result.why,
      result.moves_to_back ? cycle.now : std::numeric_limits<Millis>::min());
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
