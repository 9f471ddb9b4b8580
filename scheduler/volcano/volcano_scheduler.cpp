#include "scheduler/volcano/volcano_scheduler.hpp"

#include <algorithm>

#include "scheduler/volcano/actions/backfill.hpp"
#include "scheduler/volcano/actions/enqueue.hpp"
#include "scheduler/volcano/actions/eviction.hpp"
#include "scheduler/volcano/session/nominations.hpp"

namespace muster::volcano {
namespace {

// A new nomination can change the next cycle's nominations. They settle within a few cycles, and
// this bound makes sure that a run ends if they do not.
constexpr int kMostCyclesOfNominationsAlone = 100;

bool follows_eviction_or_itself(Action action, const VolcanoConfig& config) {
  bool disturbed = false;
  for (const Action each : config.actions) {
    if (each == action && disturbed) return true;
    disturbed |= each == action || each == Action::kPreempt || each == Action::kReclaim ||
                 (each == Action::kBackfill && action == Action::kAllocate);
  }
  return false;
}

}  // namespace

VolcanoScheduler::VolcanoScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster),
      id_(id),
      cache_(cluster, id),
      session_(cluster, id),
      allocate_(session_),
      to_enqueue_(cluster),
      to_allocate_(cluster),
      to_backfill_(cluster),
      allocate_comes_late_(
          follows_eviction_or_itself(Action::kAllocate, session_.rules().config())),
      backfill_comes_late_(
          follows_eviction_or_itself(Action::kBackfill, session_.rules().config())) {}

Millis VolcanoScheduler::next_cycle(Millis now) const {
  const bool idle = to_enqueue_.empty() && to_allocate_.empty() && to_backfill_.empty();
  if (cluster_->inbox(id_).empty() && (idle || cluster_->revision() == revision_seen_)) {
    if (idle || timers_.empty()) return kNever;
    now = std::max(now, *timers_.begin());
  }
  return std::max(last_cycle_ + kPeriod, (now + kPeriod - 1) / kPeriod * kPeriod);
}

void VolcanoScheduler::run_cycle(Cycle& cycle) {
  last_cycle_ = cycle.now;
  if (cluster_->revision() != revision_at_close_) cycles_of_nominations_alone_ = 0;
  revision_seen_ = cluster_->revision();
  read_inbox(cycle);
  session_.open(cache_, cycle);
  for (const Action action : session_.rules().config().actions) perform(action, cycle);
  timers_.erase(timers_.begin(), timers_.upper_bound(cycle.now));
  for (const GroupId group : changed_groups_) session_.refuse_like_its_peers(group);
  session_.close();
  update_phases(cycle);
  if (cluster_->revision() != revision_seen_) cycles_of_nominations_alone_ = 0;
  if (cycles_of_nominations_alone_ < kMostCyclesOfNominationsAlone) {
    ++cycles_of_nominations_alone_;
    write_nominations(*cluster_, session_.tasks().cleared_nodes());
  }
  revision_at_close_ = cluster_->revision();
}

void VolcanoScheduler::perform(Action action, Cycle& cycle) {
  const bool gated = session_.rules().config().runs(Action::kEnqueue);
  if (action == (gated ? Action::kEnqueue : Action::kAllocate)) {
    const std::size_t earlier = cycle.admitted.size();
    enqueue(session_, to_enqueue_, gated);
    for (const GroupId group : cycle.admitted | std::views::drop(earlier))
      update_backlogs(group, cycle);
  }
  if (action == Action::kAllocate) allocate_.run(to_allocate_);
  if (action == Action::kBackfill) backfill(session_, to_backfill_);
  if (action == Action::kPreempt) preempt(session_, to_allocate_, to_backfill_);
  if (action == Action::kReclaim) reclaim(session_, to_allocate_, to_backfill_);
}

void VolcanoScheduler::read_inbox(Cycle& cycle) {
  for (const GroupId group : cluster_->inbox(id_).groups()) cache_.prefetch(group);
  cluster_->inbox(id_).read_groups([&](GroupId group) {
    cache_.update(group);
    update_backlogs(group, cycle);
    if (!is_visible(*cluster_, group, id_) && (*cluster_)[group].exists() &&
        cluster_->spec_of(group).scheduler == id_) {
      const Refusal why = cluster_->spec_of(group).inadmissible;
      cycle.refused.push_back({(*cluster_)[group].job, why ? why : Refusal{Reason::kQueueMissing}});
    }
  });
}

void VolcanoScheduler::update_backlogs(GroupId id, Cycle& cycle) {
  for (Backlog* backlog : {&to_enqueue_, &to_allocate_, &to_backfill_}) backlog->remove(id);
  if (!is_visible(*cluster_, id, id_)) return;
  changed_groups_.push_back(id);
  if (const Millis timer = session_.rules().overdue_from(id); timer != kNever)
    timers_.insert(timer);
  const Group& group = (*cluster_)[id];
  if (group.phase == GroupPhase::kPending) {
    to_enqueue_.add(id, false);
    return;
  }
  if (group.pending == 0) return;
  if (!session_.rules().is_valid(id)) {
    cycle.refused.push_back({group.job, {Reason::kTooFewPods}});
    return;
  }
  int sized = 0;
  int best_effort = 0;
  for (const ClassCount& class_count : group.class_counts) {
    if (class_count.pending > 0)
      ++(cluster_->catalog()[class_count.cls].best_effort() ? best_effort : sized);
  }
  // Once some pods have come and gone, equal class counts do not say in which order pods of
  // different classes are tried. Also, allocate can move a group in job order before backfill
  // reaches it. Nor do they say which HyperNodes and subgroups its pods are in.
  const bool nominated = has_nominations(*cluster_, id);
  const bool has_history =
      !group.untouched && (sized > 1 || details_of(cluster_->spec_of(id)).has_layout());
  if (sized > 0) to_allocate_.add(id, nominated || allocate_comes_late_ || has_history);
  if (best_effort > 0) to_backfill_.add(id, nominated || backfill_comes_late_ || sized > 0);
}

void VolcanoScheduler::update_phases(const Cycle& cycle) {
  for (const PodId pod : cycle.bound) {
    const GroupId group = (*cluster_)[pod].group;
    if (binding_.grown_to(group)++ == 0) changed_groups_.push_back(group);
  }
  for (const Eviction& each : cycle.evictions)
    changed_groups_.push_back((*cluster_)[each.victim].group);
  for (const GroupId group : changed_groups_) {
    const GroupPhase phase = session_.rules().phase_after_cycle(group, binding_.grown_to(group));
    if (phase != (*cluster_)[group].phase) cluster_->set_phase(group, phase);
  }
  for (const GroupId group : changed_groups_) binding_[group] = 0;
  changed_groups_.clear();
}

}  // namespace muster::volcano
