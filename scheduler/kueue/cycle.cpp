// One of Kueue's cycles: the head of each queue is given flavors, and they are then admitted in
// order for as long as they still fit.

#include <algorithm>

#include "scheduler/kueue/kueue_scheduler.hpp"

namespace muster::kueue {

bool KueueScheduler::cycle(Turn& turn) {
  nominate_heads();
  sort_nominees(nominees_);
  bool changed = false;
  for (std::span<Nominee> rest = nominees_; !rest.empty(); rest = rest.subspan(1)) {
    if (!config_->fair_sharing.empty()) promote_fairest(rest, books_.tree());
    changed |= process(rest.front(), turn);
  }
  for (const auto& [queue, usage] : set_apart_) books_.tree().charge(queue, usage, -1);
  set_apart_.clear();
  return changed;
}

void KueueScheduler::nominate_heads() {
  nominees_.clear();
  for (const Member queue : busy_) {
    if (stirred_[books_.tree().root(queue)] == 0) continue;
    GroupId id = queues_[queue].preemptor;
    if (id == kNo<GroupId>) {
      const auto head = queues_[queue].lines.front();
      if (!head) continue;
      id = head->group;
    }
    const Group& group = (*cluster_)[id];
    const GroupSpec& spec = cluster_->spec_of(id);
    const Claimant claimant{queue, spec.priority, queued_at(group), group.lease.surplus};
    nominees_.push_back({id, claimant, group.seniority.arrival,
                         spec.bar ? Assignment{.mode = Assignment::Mode::kNoFit, .why = spec.bar}
                                  : assign(books_, claimant, spec)});
  }
}

bool KueueScheduler::process(const Nominee& nominee, Turn& turn) {
  const Assignment& assignment = nominee.assignment;
  const bool fits = assignment.mode == Assignment::Mode::kFit;
  if (!fits && assignment.victims.empty()) return set_aside(nominee, turn);
  const Group& group = (*cluster_)[nominee.group];
  if (!still_fits(nominee)) {
    turn.refused.push_back({group.job, {Reason::kBehind}});
    return false;
  }
  if (!fits) {
    preempt_for(nominee, turn);
    return true;
  }
  if (unready_ > 0 && config_->pods_ready->blocks_admission) {
    turn.refused.push_back({group.job, {Reason::kOthersNotReady}});
    return false;
  }
  Lease lease = group.lease;
  lease.admitted_at = lease.unready_since = turn.now;
  lease.choices = assignment.choices;
  lease.requeued_at.reset();
  cluster_->set_lease(nominee.group, GroupPhase::kInqueue, std::move(lease));
  turn.admitted.push_back(nominee.group);
  file(nominee.group, turn);
  return true;
}

bool KueueScheduler::set_aside(const Nominee& nominee, Turn& turn) {
  const QuotaTree& tree = books_.tree();
  const Member queue = nominee.claimant.queue;
  const Assignment& assignment = nominee.assignment;
  turn.refused.push_back({(*cluster_)[nominee.group].job, assignment.why});
  // Quota that it could not take back later is kept from borrowers for this cycle.
  if (tree.parent(queue) != QuotaTree::kNobody &&
      tree.rules(queue).within_cohort != KueueConfig::Victims::kAny) {
    Usage usage = assignment.usage;
    for (auto& [cell, amount] : usage) {
      const auto extra = assignment.borrowing > 0 ? tree.borrowing_limit(queue, cell) : 0;
      if (extra)
        amount = std::clamp<Int128>(tree.quota(queue, cell) + *extra - tree.used(queue, cell), 0,
                                    amount);
    }
    set_apart(queue, std::move(usage));
  }
  // An eviction in this cycle has freed quota that its assignment did not see.
  if (tree.rules(queue).strict || !turn.recalls.empty()) return false;
  queues_[queue].preemptor = kNo<GroupId>;
  queues_[queue].lines.put_to_sleep(*entries_[nominee.group].place, assignment.why);
  return true;
}

// Earlier nominees may have taken its quota, or its victims.
bool KueueScheduler::still_fits(const Nominee& nominee) {
  const Assignment& assignment = nominee.assignment;
  const auto is_evicted = [&](GroupId id) { return (*cluster_)[id].phase == GroupPhase::kPending; };
  if (std::ranges::any_of(assignment.victims, is_evicted)) return false;
  for (const GroupId victim : assignment.victims) books_.count(victim, -1);
  const bool room = books_.tree().has_room(nominee.claimant.queue, assignment.usage);
  for (const GroupId victim : assignment.victims) books_.count(victim, 1);
  return room;
}

void KueueScheduler::preempt_for(const Nominee& nominee, Turn& turn) {
  const Member queue = nominee.claimant.queue;
  for (const GroupId victim : nominee.assignment.victims) {
    evict(victim, (*cluster_)[victim].lease,
          {.job = (*cluster_)[victim].job, .preemptor = (*cluster_)[nominee.group].job}, turn);
  }
  set_apart(queue, nominee.assignment.usage);
  if (!books_.tree().rules(queue).strict) queues_[queue].preemptor = nominee.group;
}

void KueueScheduler::set_apart(Member queue, Usage usage) {
  books_.tree().charge(queue, usage, 1);
  set_apart_.emplace_back(queue, std::move(usage));
}

}  // namespace muster::kueue
