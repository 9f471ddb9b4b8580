#include "scheduler/volcano/volcano_scheduler.hpp"

#include <algorithm>

#include "scheduler/volcano/backfill.hpp"
#include "scheduler/volcano/enqueue.hpp"
#include "scheduler/volcano/gang.hpp"

namespace muster::volcano {

VolcanoScheduler::VolcanoScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster),
      id_(id),
      ledger_(cluster, id),
      session_(cluster, id),
      allocate_(session_),
      to_enqueue_(cluster),
      to_allocate_(cluster),
      to_backfill_(cluster) {}

Millis VolcanoScheduler::next_turn(Millis now) const {
  const bool idle = to_enqueue_.empty() && to_allocate_.empty() && to_backfill_.empty();
  if (cluster_->inbox(id_).empty() && (idle || cluster_->revision() == revision_seen_)) {
    return kNever;
  }
  return std::max(last_cycle_ + kPeriod, (now + kPeriod - 1) / kPeriod * kPeriod);
}

void VolcanoScheduler::take_turn(Turn& turn) {
  last_cycle_ = turn.now;
  revision_seen_ = cluster_->revision();
  read_inbox(turn);
  session_.open(ledger_, turn);
  enqueue(session_, to_enqueue_);
  read_inbox(turn);
  allocate_.run(to_allocate_);
  backfill(session_, to_backfill_);
  for (const GroupId group : heard_of_) session_.refuse_like_its_peers(group);
  session_.close();
  update_phases(turn);
}

void VolcanoScheduler::read_inbox(Turn& turn) {
  cluster_->inbox(id_).read_groups([&](GroupId group) {
    ledger_.update(group);
    for (Backlog* backlog : {&to_enqueue_, &to_allocate_, &to_backfill_}) backlog->remove(group);
    if (is_visible(*cluster_, group, id_)) {
      heard_of_.push_back(group);
      file(group, turn);
    } else if ((*cluster_)[group].exists() && cluster_->spec_of(group).scheduler == id_) {
      turn.refused.push_back({(*cluster_)[group].job, {Reason::kQueueMissing}});
    }
  });
}

void VolcanoScheduler::file(GroupId id, Turn& turn) {
  const Group& group = (*cluster_)[id];
  if (group.phase == GroupPhase::kPending) {
    to_enqueue_.add(id, false);
    return;
  }
  if (group.pending == 0) return;
  if (!is_valid(*cluster_, id)) {
    turn.refused.push_back({group.job, {Reason::kTooFewPods}});
    return;
  }
  int sized = 0;
  int best_effort = 0;
  for (const Tally& tally : group.tallies) {
    if (tally.pending > 0) ++(cluster_->catalog()[tally.cls].best_effort() ? best_effort : sized);
  }
  // Equal tallies do not tell in which order pods of different classes are tried, once some have
  // come and gone. And allocate can move a group in job order before backfill reaches it.
  if (sized > 0) to_allocate_.add(id, sized > 1 && !group.untouched);
  if (best_effort > 0) to_backfill_.add(id, sized > 0);
}

void VolcanoScheduler::update_phases(const Turn& turn) {
  for (const PodId pod : turn.bound) {
    const GroupId group = (*cluster_)[pod].group;
    if (heard_of_.empty() || heard_of_.back() != group) heard_of_.push_back(group);
  }
  for (const GroupId group : heard_of_) {
    const GroupPhase phase = phase_after_cycle(*cluster_, group);
    if (phase != (*cluster_)[group].phase) cluster_->set_phase(group, phase);
  }
  heard_of_.clear();
}

}  // namespace muster::volcano
