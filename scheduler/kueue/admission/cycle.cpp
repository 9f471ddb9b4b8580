// One of Kueue's cycles: the head of each queue is given flavors, and they are then admitted in
// order for as long as they still fit.

#include <algorithm>

#include <utility>
#include "scheduler/kueue/admission/kueue_scheduler.hpp"

namespace muster::kueue {

namespace {

// Kueue can go round the flavors of several pod sets without end, which blocks the head's queue.
constexpr int kMostResumptions = 16;

}  // namespace

bool KueueScheduler::admit_heads(Cycle& cycle) {
  cache_.topology().begin_cycle();
  nominate_heads();
  sort_heads(heads_);
  bool changed = false;
  for (std::span<QueueHead> rest = heads_; !rest.empty(); rest = rest.subspan(1)) {
    if (!config_->fair_sharing.empty()) promote_fairest(rest, cache_.tree());
    changed |= process(rest.front(), cycle);
  }
  for (const auto& [queue, usage, domains] : reserved_) {
    cache_.tree().charge(queue, usage, -1);
    cache_.topology().count(domains, -1);
  }
  reserved_.clear();
  claimed_victims_.clear();
  return changed;
}

void KueueScheduler::nominate_heads() {
  heads_.clear();
  for (const MemberId queue : nonempty_queues_) {
    if (dirty_roots_[cache_.tree().root(queue)] == 0) continue;
    auto& [buckets, preemptor] = queues_[queue];
    const GroupId id = buckets.head(
        preemptor, preemptor == kNo<GroupId> ? std::nullopt : entries_[preemptor].position);
    if (id == kNo<GroupId>) continue;
    const Group& group = (*cluster_)[id];
    const GroupSpec& spec = cluster_->spec_of(id);
    const PendingWorkload incoming{queue, spec.priority, queued_at(group),
                                   group.admission.reclaimable_pods};
    heads_.push_back({id, incoming, group.age.arrival,
                      spec.inadmissible
                          ? Assignment{.mode = Assignment::Mode::kNoFit, .why = spec.inadmissible}
                          : assign(cache_, incoming, spec, entries_[id].progress)});
  }
}

bool KueueScheduler::process(QueueHead& head, Cycle& cycle) {
  // An earlier head can have taken its domains. It then looks for others in the same flavors.
  if (&head != heads_.data() && !head.assignment.domains.empty() &&
      lack_of(head) == Lack::kDomains) {
    head.assignment =
        assign(cache_, head.incoming, cluster_->spec_of(head.group), {}, &head.assignment.choices);
  }
  const Assignment& assignment = head.assignment;
  const bool fits = assignment.mode == Assignment::Mode::kFit;
  if (!fits && assignment.victims.empty()) return requeue_inadmissible(head, cycle);
  const Group& group = (*cluster_)[head.group];
  if (std::ranges::find_first_of(assignment.victims, claimed_victims_) !=
          assignment.victims.end() ||
      lack_of(head) != Lack::kNothing) {
    cycle.refused.push_back({group.job, {Reason::kBehind}});
    return resumes_search(head);
  }
  if (!fits) return preempt_for(head, cycle);
  if (unready_ > 0 && config_->pods_ready->blocks_admission) {
    cycle.refused.push_back({group.job, {Reason::kOthersNotReady}});
    return false;
  }
  Admission admission = group.admission;
  admission.admitted_at = admission.unready_since = cycle.now;
  admission.choices = assignment.choices;
  if (RequeueState state = requeue_state_of(group); std::exchange(state.requeued_at, std::nullopt))
    cluster_->set_details(head.group, state);
  if (!assignment.domains.empty())
    cluster_->assign_domains(head.group, assigned_domains(assignment.domains));
  cluster_->set_admission(head.group, GroupPhase::kInqueue, std::move(admission));
  cycle.admitted.push_back(head.group);
  reconcile(head.group, cycle);
  if (cache_.ledger_of(head.incoming.queue) != nullptr) ledger_->charge_admission(head.group);
  return true;
}

bool KueueScheduler::requeue_inadmissible(const QueueHead& head, Cycle& cycle) {
  const QuotaTree& tree = cache_.tree();
  const MemberId queue = head.incoming.queue;
  const Assignment& assignment = head.assignment;
  cycle.refused.push_back({(*cluster_)[head.group].job, assignment.why});
  // Quota that the queue could not reclaim later is reserved from borrowers for this cycle.
  if (assignment.mode == Assignment::Mode::kPreempt &&
      (tree.parent(queue) != QuotaTree::kNobody || !assignment.domains.empty()) &&
      tree.rules(queue).within_cohort != KueueConfig::PreemptionPolicy::kAny) {
    Usage usage = assignment.usage;
    for (auto& [flavor_resource, amount] : usage) {
      const auto extra =
          assignment.borrowing > 0 ? tree.borrowing_limit(queue, flavor_resource) : 0;
      if (extra)
        amount = std::clamp<Int128>(
            tree.quota(queue, flavor_resource) + *extra - tree.used(queue, flavor_resource), 0,
            amount);
    }
    reserve_quota(queue, std::move(usage), assignment.domains);
  }
  const bool began_late = !entries_[head.group].progress.empty();
  const bool resumes = resumes_search(head);
  if (!assignment.progress.empty()) return resumes;
  // Under StrictFIFO the head stays active, and so comes round to its first flavors again.
  if (tree.rules(queue).strict)
    return began_late && entries_[head.group].resumptions < kMostResumptions;
  queues_[queue].buckets.mark_unschedulable(*entries_[head.group].position, assignment.why);
  return true;
}

bool KueueScheduler::resumes_search(const QueueHead& head) {
  Entry& entry = entries_[head.group];
  if (std::exchange(entry.resumed_in, cycles_run_) != cycles_run_) entry.resumptions = 0;
  entry.progress = head.assignment.progress;
  return !entry.progress.empty() && ++entry.resumptions < kMostResumptions;
}

KueueScheduler::Lack KueueScheduler::lack_of(const QueueHead& head) {
  const Assignment& assignment = head.assignment;
  const auto count_victims = [&](int sign) {
    for (const AdmittedWorkload* victim : claimed_victims_) cache_.count(*victim, sign);
    for (const AdmittedWorkload* victim : assignment.victims) {
      if (std::ranges::count(claimed_victims_, victim) == 0) cache_.count(*victim, sign);
    }
  };
  count_victims(-1);
  const bool room = cache_.tree().has_room(head.incoming.queue, assignment.usage);
  const bool has_domains = room && cache_.topology().has_room(assignment.domains);
  count_victims(1);
  if (!room) return Lack::kQuota;
  return has_domains ? Lack::kNothing : Lack::kDomains;
}

bool KueueScheduler::preempt_for(const QueueHead& head, Cycle& cycle) {
  const MemberId queue = head.incoming.queue;
  const std::size_t earlier = cycle.job_evictions.size();
  for (const AdmittedWorkload* victim : head.assignment.victims) {
    claimed_victims_.push_back(victim);
    if (victim->is_evicted) continue;
    const Group& group = (*cluster_)[victim->group];
    evict(victim->group, requeue_state_of(group),
          {.job = group.job, .preemptor = (*cluster_)[head.group].job}, cycle);
  }
  reserve_quota(queue, head.assignment.usage, head.assignment.domains);
  entries_[head.group].progress.clear();
  if (!cache_.tree().rules(queue).strict) queues_[queue].preemptor = head.group;
  return cycle.job_evictions.size() > earlier;
}

void KueueScheduler::reserve_quota(MemberId queue, Usage usage, const DomainUsage& domains) {
  cache_.tree().charge(queue, usage, 1);
  cache_.topology().count(domains, 1);
  reserved_.push_back({queue, std::move(usage), domains});
}

}  // namespace muster::kueue
