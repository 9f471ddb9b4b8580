// One of Kueue's cycles: the head of each queue is given flavors, and they are then admitted in
// order for as long as they still fit.

#include <algorithm>

#include "scheduler/kueue/admission/kueue_scheduler.hpp"

namespace muster::kueue {

bool KueueScheduler::admit_heads(Cycle& cycle) {
  nominate_heads();
  sort_nominees(nominees_);
  bool changed = false;
  for (std::span<Nominee> rest = nominees_; !rest.empty(); rest = rest.subspan(1)) {
    if (!config_->fair_sharing.empty()) promote_fairest(rest, cache_.tree());
    changed |= process(rest.front(), cycle);
  }
  for (const auto& [queue, usage] : set_apart_) cache_.tree().charge(queue, usage, -1);
  set_apart_.clear();
  return changed;
}

void KueueScheduler::nominate_heads() {
  nominees_.clear();
  for (const Member queue : busy_) {
    if (stirred_[cache_.tree().root(queue)] == 0) continue;
    GroupId id = queues_[queue].preemptor;
    if (id == kNo<GroupId>) {
      const auto head = queues_[queue].lines.front();
      if (!head) continue;
      id = head->group;
    }
    const Group& group = (*cluster_)[id];
    const GroupSpec& spec = cluster_->spec_of(id);
    const Claimant claimant{queue, spec.priority, queued_at(group),
                            group.admission.reclaimable_pods};
    nominees_.push_back(
        {id, claimant, group.age.arrival,
         spec.inadmissible ? Assignment{.mode = Assignment::Mode::kNoFit, .why = spec.inadmissible}
                           : assign(cache_, claimant, spec)});
  }
}

bool KueueScheduler::process(const Nominee& nominee, Cycle& cycle) {
  const Assignment& assignment = nominee.assignment;
  const bool fits = assignment.mode == Assignment::Mode::kFit;
  if (!fits && assignment.victims.empty()) return set_aside(nominee, cycle);
  const Group& group = (*cluster_)[nominee.group];
  if (!still_fits(nominee)) {
    cycle.refused.push_back({group.job, {Reason::kBehind}});
    return false;
  }
  if (!fits) {
    preempt_for(nominee, cycle);
    return true;
  }
  if (unready_ > 0 && config_->pods_ready->blocks_admission) {
    cycle.refused.push_back({group.job, {Reason::kOthersNotReady}});
    return false;
  }
  Admission admission = group.admission;
  admission.admitted_at = admission.unready_since = cycle.now;
  admission.choices = assignment.choices;
  if (RequeueState state = requeue_state_of(group); std::exchange(state.requeued_at, std::nullopt))
    cluster_->set_details(nominee.group, state);
  cluster_->set_admission(nominee.group, GroupPhase::kInqueue, std::move(admission));
  cycle.admitted.push_back(nominee.group);
  file(nominee.group, cycle);
  return true;
}

bool KueueScheduler::set_aside(const Nominee& nominee, Cycle& cycle) {
  const QuotaTree& tree = cache_.tree();
  const Member queue = nominee.claimant.queue;
  const Assignment& assignment = nominee.assignment;
  cycle.refused.push_back({(*cluster_)[nominee.group].job, assignment.why});
  // Quota that the queue could not reclaim later is reserved from borrowers for this cycle.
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
  // The head stays active under StrictFIFO, and also after an eviction in this cycle, which has
  // freed quota that the assignment did not see.
  if (tree.rules(queue).strict || !cycle.job_evictions.empty()) return false;
  queues_[queue].preemptor = kNo<GroupId>;
  queues_[queue].lines.put_to_sleep(*entries_[nominee.group].place, assignment.why);
  return true;
}

// Heads that were processed earlier in the cycle may have taken this head's quota or its victims.
bool KueueScheduler::still_fits(const Nominee& nominee) {
  const Assignment& assignment = nominee.assignment;
  const auto is_evicted = [&](GroupId id) { return (*cluster_)[id].phase == GroupPhase::kPending; };
  if (std::ranges::any_of(assignment.victims, is_evicted)) return false;
  for (const GroupId victim : assignment.victims) cache_.count(victim, -1);
  const bool room = cache_.tree().has_room(nominee.claimant.queue, assignment.usage);
  for (const GroupId victim : assignment.victims) cache_.count(victim, 1);
  return room;
}

void KueueScheduler::preempt_for(const Nominee& nominee, Cycle& cycle) {
  const Member queue = nominee.claimant.queue;
  for (const GroupId victim : nominee.assignment.victims) {
    evict(victim, requeue_state_of((*cluster_)[victim]),
          {.job = (*cluster_)[victim].job, .preemptor = (*cluster_)[nominee.group].job}, cycle);
  }
  set_apart(queue, nominee.assignment.usage);
  if (!cache_.tree().rules(queue).strict) queues_[queue].preemptor = nominee.group;
}

void KueueScheduler::set_apart(Member queue, Usage usage) {
  cache_.tree().charge(queue, usage, 1);
  set_apart_.emplace_back(queue, std::move(usage));
}

}  // namespace muster::kueue
