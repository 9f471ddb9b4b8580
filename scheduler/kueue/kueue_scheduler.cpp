// Keeps the queues and the timers. The cycle itself is in cycle.cpp.

#include "scheduler/kueue/kueue_scheduler.hpp"

#include <algorithm>

namespace muster::kueue {

KueueScheduler::KueueScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster),
      id_(id),
      books_(cluster, id),
      config_(&books_.config()),
      queues_(books_.tree().queue_count()),
      stirred_(books_.tree().size()) {}

Millis KueueScheduler::next_turn(Millis now) const {
  return interrupted_ || !cluster_->inbox(id_).empty() ? now : std::max(now, alarms_.next());
}

void KueueScheduler::take_turn(Turn& turn) {
  if (turn.timeless) take_placed_for_ready();
  cluster_->inbox(id_).read_groups([&](GroupId group) { file(group, turn); });
  if (!turn.timeless) ring_alarms(turn);
  while (turn.recalls.empty() && cycle(turn)) {
  }
  interrupted_ = !turn.recalls.empty();
  if (!interrupted_) std::ranges::fill(stirred_, 0);
}

// A rehearsal has no operators to report on their pods.
void KueueScheduler::take_placed_for_ready() {
  for (const GroupId id : cluster_->groups().ids()) {
    const Group& group = (*cluster_)[id];
    if (awaits_pods(group, *cluster_) && group.pending == 0 && group.held > 0)
      cluster_->set_phase(id, GroupPhase::kRunning);
  }
}

void KueueScheduler::file(GroupId id, Turn& turn) {
  Entry& entry = entries_.grown_to(id);
  if (entry.place) {
    Waiting& waiting = queues_[entry.queue];
    waiting.lines.remove(entry.place);
    if (waiting.preemptor == id) waiting.preemptor = kNo<GroupId>;
    if (waiting.lines.empty()) busy_.erase(entry.queue);
    stirred_[books_.tree().root(entry.queue)] = 1;
  }
  if (const auto relieved = books_.update(id)) wake_cohort_of(*relieved);
  watch_readiness(id);
  const Group& group = (*cluster_)[id];
  if (group.exists() && cluster_->spec_of(id).scheduler == id_ &&
      group.phase == GroupPhase::kPending)
    stand_in_line(id, turn);
}

void KueueScheduler::stand_in_line(GroupId id, Turn& turn) {
  const Group& group = (*cluster_)[id];
  const GroupSpec& spec = cluster_->spec_of(id);
  if (group.lease.resumes_at > turn.now && !turn.timeless) {
    alarms_.set(id, group.lease.resumes_at);
    if (group.lease.timeouts > 0) turn.refused.push_back({group.job, {Reason::kBackOff}});
    return;
  }
  // Only a strict queue is held up by a workload that can never be admitted.
  if (spec.bar && (spec.bar.reason != Reason::kQueueQuota ||
                   !books_.tree().rules(index_of(spec.queue)).strict)) {
    turn.refused.push_back({group.job, spec.bar});
    return;
  }
  Entry& entry = entries_[id];
  entry.queue = index_of(spec.queue);
  Line& lines = queues_[entry.queue].lines;
  entry.place =
      lines.add({group.spec, group.lease.surplus},
                {-std::int64_t{spec.priority}, queued_at(group), 0, group.seniority.arrival}, id);
  busy_.insert(entry.queue);
  if (const Refusal why = lines.refusal_at(*entry.place)) {
    turn.refused.push_back({group.job, why});
  } else {
    stirred_[books_.tree().root(entry.queue)] = 1;
  }
}

void KueueScheduler::watch_readiness(GroupId id) {
  const Group& group = (*cluster_)[id];
  const auto& rules = config_->pods_ready;
  const bool unready = rules && awaits_pods(group, *cluster_);
  const bool was_unready = std::exchange(entries_[id].unready, unready);
  unready_ += (unready ? 1 : 0) - (was_unready ? 1 : 0);
  if (was_unready && unready_ == 0 && rules->blocks_admission) std::ranges::fill(stirred_, 1);
  if (!unready) {
    alarms_.set(id, kNever);
    return;
  }
  const Millis patience =
      group.phase == GroupPhase::kInqueue ? rules->timeout : rules->recovery_timeout;
  alarms_.set(id, patience == kNever ? kNever : group.lease.unready_since + patience);
}

void KueueScheduler::wake_cohort_of(Member queue) {
  const QuotaTree& tree = books_.tree();
  stirred_[tree.root(queue)] = 1;
  for (const Member other : busy_) {
    if (tree.root(other) == tree.root(queue)) queues_[other].lines.wake_all();
  }
}

void KueueScheduler::ring_alarms(Turn& turn) {
  for (const GroupId group : alarms_.due(turn.now)) {
    if ((*cluster_)[group].phase == GroupPhase::kPending) {
      file(group, turn);
    } else {
      time_out(group, turn);
    }
  }
}

void KueueScheduler::time_out(GroupId group, Turn& turn) {
  constexpr int kMostDoublings = 20;
  const KueueConfig::PodsReady& rules = *config_->pods_ready;
  Lease lease = (*cluster_)[group].lease;
  const Millis backoff = std::min(rules.first_backoff << std::min(lease.timeouts, kMostDoublings),
                                  rules.longest_backoff);
  lease.resumes_at = turn.now + backoff;
  if (!rules.requeues_by_creation) lease.requeued_at = turn.now;
  const bool deactivated = rules.most_requeues && lease.timeouts >= *rules.most_requeues;
  ++lease.timeouts;
  if (!rules.most_requeues) turn.expired.push_back((*cluster_)[group].job);
  evict(group, std::move(lease),
        {.job = (*cluster_)[group].job,
         .fate = deactivated ? Recall::Fate::kFailJob : Recall::Fate::kRequeue},
        turn);
}

void KueueScheduler::evict(GroupId group, Lease lease, Recall recall, Turn& turn) {
  // Suspending a job takes its controllers a moment, so no eviction is undone in its own instant.
  lease.resumes_at = std::max(lease.resumes_at, turn.now + kSecond);
  lease.choices.clear();
  cluster_->set_lease(group, GroupPhase::kPending, std::move(lease));
  turn.recalls.push_back(recall);
  file(group, turn);
}

std::map<ClassId, int> unmarked_pods(const Cluster& cluster, SchedulerId id) {
  return pending_in_groups(cluster, id, [](const Group& group, const GroupSpec&) {
    return group.phase == GroupPhase::kPending;
  });
}

}  // namespace muster::kueue
