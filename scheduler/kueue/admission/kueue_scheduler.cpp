// Keeps the queues and the timers. The cycle itself is in cycle.cpp.

#include "scheduler/kueue/admission/kueue_scheduler.hpp"

#include <algorithm>

namespace muster::kueue {

KueueScheduler::KueueScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster),
      id_(id),
      cache_(cluster, id, &cluster.pins()),
      config_(&cache_.config()),
      queues_(cache_.tree().queue_count()),
      dirty_roots_(cache_.tree().size()) {
  for (MemberId queue = 0; queue < queues_.size(); ++queue) {
    if (cache_.ledger_of(queue) != nullptr) queues_[queue].buckets.order_by(*ledger_);
  }
}

Millis KueueScheduler::next_cycle(Millis now) const {
  return interrupted_ || !cluster_->inbox(id_).empty() || has_topology_news()
             ? now
             : std::max(now, next_timer());
}

void KueueScheduler::run_cycle(Cycle& cycle) {
  if (ledger_ != nullptr) ledger_->advance_to(cycle.now);
  if (cycle.now >= next_sample_) std::ranges::fill(dirty_roots_, 1);
  if (cycle.is_dry_run) treat_placed_as_ready();
  if (has_topology_) note_freed_nodes(cycle.now);
  cluster_->inbox(id_).read_groups([&](GroupId group) { reconcile(group, cycle); });
  if (has_topology_) replace_failed_nodes(cycle);
  if (!cycle.is_dry_run) fire_timers(cycle);
  ++cycles_run_;
  while (cycle.job_evictions.empty()) {
    if (!admit_heads(cycle) && !(cycle.is_dry_run && skip_wait())) break;
  }
  interrupted_ = !cycle.job_evictions.empty();
  if (!interrupted_) std::ranges::fill(dirty_roots_, 0);
  if (ledger_ != nullptr) await_samples();
}

// A dry run has no operators to report readiness, so a job counts as ready once all its pods are
// placed.
void KueueScheduler::treat_placed_as_ready() {
  for (const GroupId id : cluster_->groups().ids()) {
    const Group& group = (*cluster_)[id];
    if (!awaits_pods(group, *cluster_)) continue;
    const Group& gang = (*cluster_)[cluster_->placing_group(id)];
    if (group.pending == 0 && gang.pending == 0 && (group.held > 0 || gang.held > 0))
      cluster_->set_phase(id, GroupPhase::kRunning);
  }
}

void KueueScheduler::reconcile(GroupId id, Cycle& cycle) {
  Entry& entry = entries_.grown_to(id);
  if (entry.position) {
    QueueState& waiting = queues_[entry.queue];
    waiting.buckets.remove(entry.position);
    if (waiting.preemptor == id) waiting.preemptor = kNo<GroupId>;
    if (waiting.buckets.empty()) nonempty_queues_.erase(entry.queue);
    dirty_roots_[cache_.tree().root(entry.queue)] = 1;
  }
  if (auto freed = cache_.update(id)) handover_.hold(std::move(*freed), cycle.now);
  if (ledger_ != nullptr) record_usage(id);
  watch_readiness(id);
  const Group& group = (*cluster_)[id];
  if (group.exists() && cluster_->spec_of(id).scheduler == id_ &&
      group.phase == GroupPhase::kPending)
    enqueue(id, cycle);
}

void KueueScheduler::enqueue(GroupId id, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  const GroupSpec& spec = cluster_->spec_of(id);
  if (const RequeueState state = requeue_state_of(group);
      state.resumes_at > cycle.now && !cycle.is_dry_run) {
    timers_.set(id, state.resumes_at);
    if (state.timeouts > 0) cycle.refused.push_back({group.job, {Reason::kBackOff}});
    return;
  }
  // A workload that fits no quota or topology still takes its turns, or blocks a StrictFIFO queue.
  if (spec.inadmissible && spec.inadmissible.reason != Reason::kQueueQuota &&
      spec.inadmissible.reason != Reason::kTopology) {
    cycle.refused.push_back({group.job, spec.inadmissible});
    return;
  }
  Entry& entry = entries_[id];
  entry.queue = index_of(spec.queue);
  entry.progress.clear();
  PendingQueue& buckets = queues_[entry.queue].buckets;
  entry.position =
      buckets.add(account_of(id), {group.spec, group.admission.reclaimable_pods},
                  {-std::int64_t{spec.priority}, queued_at(group), 0, group.age.arrival}, id);
  nonempty_queues_.insert(entry.queue);
  if (const Refusal why = buckets.refusal_at(*entry.position)) {
    cycle.refused.push_back({group.job, why});
  } else {
    dirty_roots_[cache_.tree().root(entry.queue)] = 1;
  }
}

void KueueScheduler::watch_readiness(GroupId id) {
  const Group& group = (*cluster_)[id];
  const auto& rules = config_->pods_ready;
  const bool unready = rules && awaits_pods(group, *cluster_);
  const bool was_unready = std::exchange(entries_[id].unready, unready);
  unready_ += (unready ? 1 : 0) - (was_unready ? 1 : 0);
  if (was_unready && unready_ == 0 && rules->blocks_admission) std::ranges::fill(dirty_roots_, 1);
  if (!unready) {
    timers_.set(id, kNever);
    return;
  }
  const Millis timeout =
      group.phase == GroupPhase::kInqueue ? rules->timeout : rules->recovery_timeout;
  timers_.set(id, timeout == kNever ? kNever : group.admission.unready_since + timeout);
}

void KueueScheduler::activate_cohort_of(MemberId queue) {
  const QuotaTree& tree = cache_.tree();
  dirty_roots_[tree.root(queue)] = 1;
  for (const MemberId other : nonempty_queues_) {
    if (tree.root(other) == tree.root(queue)) queues_[other].buckets.move_all_to_active();
  }
}

void KueueScheduler::hand_over(Millis now) {
  handover_.advance(
      now,
      [&](MemberId root) {
        dirty_roots_[root] = 1;
        if (has_topology_) note_freed_domains(root, now);
      },
      [&](MemberId root) { activate_cohort_of(root); });
}

bool KueueScheduler::skip_wait() {
  ++cycles_run_;
  if (const Millis step = handover_.next_step(); step != kNever) {
    hand_over(step);
    return true;
  }
  if (retry_due_cohorts(kNever)) return true;
  // A Kueue that has just started retries once, which finds a flavor that a workload had missed.
  if (std::exchange(has_made_first_retry_, true)) return false;
  for (const MemberId queue : nonempty_queues_) {
    const MemberId root = cache_.tree().root(queue);
    if (handover_.has_retried(root)) continue;
    dirty_roots_[root] = 1;
    queues_[queue].buckets.move_all_to_active();
  }
  return true;
}

void KueueScheduler::fire_timers(Cycle& cycle) {
  hand_over(cycle.now);
  retry_due_cohorts(cycle.now);
  for (const GroupId group : timers_.due(cycle.now)) {
    if ((*cluster_)[group].phase == GroupPhase::kPending) {
      reconcile(group, cycle);
    } else {
      time_out(group, cycle);
    }
  }
}

void KueueScheduler::time_out(GroupId group, Cycle& cycle) {
  constexpr int kMostDoublings = 20;
  const KueueConfig::PodsReady& rules = *config_->pods_ready;
  RequeueState state = requeue_state_of((*cluster_)[group]);
  const Millis backoff = std::min(rules.first_backoff << std::min(state.timeouts, kMostDoublings),
                                  rules.longest_backoff);
  state.resumes_at = cycle.now + backoff;
  if (!rules.requeues_by_creation) state.requeued_at = cycle.now;
  const bool deactivated = rules.most_requeues && state.timeouts >= *rules.most_requeues;
  ++state.timeouts;
  if (!rules.most_requeues) cycle.expired.push_back((*cluster_)[group].job);
  evict(group, state,
        {.job = (*cluster_)[group].job,
         .fate = deactivated ? JobEviction::Fate::kFailJob : JobEviction::Fate::kRequeue,
         .is_readiness_timeout = true},
        cycle);
}

void KueueScheduler::evict(GroupId group, RequeueState state, JobEviction eviction, Cycle& cycle) {
  // The workload is queued again once its job is inactive.
  state.resumes_at = std::max(state.resumes_at, cycle.now + Handover::kStatusDelay);
  cluster_->set_details(group, state);
  Admission admission = (*cluster_)[group].admission;
  admission.choices.clear();
  cluster_->set_admission(group, GroupPhase::kPending, std::move(admission));
  if (!(*cluster_)[group].domains.empty()) cluster_->assign_domains(group, {});
  cycle.job_evictions.push_back(eviction);
  if (eviction.preemptor != kNo<JobId>) handover_.await_victim(group, cycle.now);
  reconcile(group, cycle);
}

}  // namespace muster::kueue
