// Preemption under fair sharing: takes victims from the queue with the highest share, for as long
// as the strategies allow.

#include <algorithm>
#include <map>

#include "scheduler/kueue/admission/victim_search.hpp"

namespace muster::kueue {
namespace {

// The incoming workload's usage is charged to the tree during the search, so its queue has the
// share that it would have after admission.
class FairSearch {
 public:
  using MemberId = QuotaTree::MemberId;

  FairSearch(QuotaCache& cache, const PendingWorkload& incoming, const Usage& usage,
             const FlavorResources& contested)
      : cache_(&cache),
        tree_(&cache.tree()),
        own_(incoming.queue),
        incoming_(&incoming),
        usage_(&usage) {
    const KueueConfig::ClusterQueue& rules = tree_->rules(own_);
    for (MemberId queue = 0; queue < tree_->queue_count(); ++queue) {
      if (queue != own_ &&
          (tree_->root(queue) != tree_->root(own_) || !tree_->borrows_any(queue, contested)))
        continue;
      const VictimCandidates candidates(cache, queue,
                                        queue == own_ ? rules.within_queue : rules.within_cohort,
                                        incoming, contested);
      if (candidates.front() != nullptr) targets_.emplace(queue, TargetQueue{queue, candidates});
    }
    tree_->charge(own_, usage, 1);
    within_nominal_ = !tree_->borrows_any(own_, contested);
  }

  Victims take() {
    const auto& strategies = cache_->config().fair_sharing;
    while (TargetQueue* target = fits() ? nullptr : highest_share_queue(tree_->root(own_)))
      take_one_from(*target, strategies.front());
    second_round_ = true;
    while (TargetQueue* target =
               fits() || strategies.size() < 2 ? nullptr : highest_share_queue(tree_->root(own_))) {
      const auto [ours, theirs] = almost_lcas(target->queue);
      if (tree_->share(ours) < tree_->share(theirs)) evict(target->passed_over);
      target->passed_over = nullptr;
    }
    tree_->charge(own_, *usage_, -1);
    return std::move(victims_);
  }

 private:
  // A ClusterQueue that has candidates for preemption.
  struct TargetQueue {
    MemberId queue;
    VictimCandidates candidates;
    // The first candidate that the first strategy rejected. The second strategy considers no other.
    const AdmittedWorkload* passed_over = nullptr;
  };

  [[nodiscard]] const AdmittedWorkload* first_of(const TargetQueue& target) const {
    return second_round_ ? target.passed_over : target.candidates.front();
  }

  // Goes down the tree by the highest shares, among the members that borrow.
  TargetQueue* highest_share_queue(MemberId member) {
    if (tree_->is_queue(member)) {
      const auto found = targets_.find(member);
      return found == targets_.end() || first_of(found->second) == nullptr ? nullptr
                                                                           : &found->second;
    }
    TargetQueue* best = nullptr;
    DominantShare highest;
    for (const MemberId child : tree_->children(member)) {
      TargetQueue* target = highest_share_queue(child);
      if (target == nullptr) continue;
      const DominantShare share = tree_->share(child);
      if (!share.borrows() && !tree_->contains(child, own_)) continue;
      if (best == nullptr || share > highest ||
          (share == highest && (!tree_->is_queue(child) || goes_before(*target, *best)))) {
        best = target;
        highest = share;
      }
    }
    return best;
  }

  [[nodiscard]] bool goes_before(const TargetQueue& one, const TargetQueue& other) const {
    if (first_of(one)->is_evicted == first_of(other)->is_evicted &&
        (one.queue == own_ || other.queue == own_))
      return other.queue == own_;
    return *first_of(one) < *first_of(other);
  }

  // The two children of the lowest common cohort that contain the incoming workload's queue and
  // `queue`. Kueue calls them the almost-LCAs.
  [[nodiscard]] std::pair<MemberId, MemberId> almost_lcas(MemberId queue) const {
    MemberId theirs = queue;
    while (!tree_->contains(tree_->parent(theirs), own_)) theirs = tree_->parent(theirs);
    MemberId ours = own_;
    while (tree_->parent(ours) != tree_->parent(theirs)) ours = tree_->parent(ours);
    return {ours, theirs};
  }

  void take_one_from(TargetQueue& target, KueueConfig::Strategy strategy) {
    if (target.queue == own_ || within_nominal_) {
      evict(target.candidates.take());
      return;
    }
    const auto [ours, theirs] = almost_lcas(target.queue);
    const DominantShare own_share = tree_->share(ours);
    const DominantShare their_share = tree_->share(theirs);
    while (target.candidates.front() != nullptr) {
      const AdmittedWorkload* candidate = target.candidates.take();
      cache_->count(*candidate, -1);
      const bool fair = strategy == KueueConfig::Strategy::kFinalShare
                            ? own_share <= tree_->share(theirs)
                            : own_share < their_share;
      cache_->count(*candidate, 1);
      if (fair) {
        evict(candidate);
        return;
      }
      if (target.passed_over == nullptr) target.passed_over = candidate;
      if (own_share > their_share) target.candidates.drop_all();
    }
  }

  void evict(const AdmittedWorkload* victim) {
    cache_->count(*victim, -1);
    victims_.push_back(victim);
  }

  bool fits() {
    tree_->charge(own_, *usage_, -1);
    const bool room = tree_->has_room(own_, *usage_);
    tree_->charge(own_, *usage_, 1);
    return room && incoming_->finds_domains(*cache_);
  }

  QuotaCache* cache_;
  QuotaTree* tree_;
  MemberId own_;
  const PendingWorkload* incoming_;
  const Usage* usage_;
  std::map<MemberId, TargetQueue> targets_;
  Victims victims_;
  bool within_nominal_ = false;
  bool second_round_ = false;
};

}  // namespace

Victims take_fair_victims(QuotaCache& cache, const PendingWorkload& incoming, const Usage& usage,
                          const FlavorResources& contested) {
  return FairSearch(cache, incoming, usage, contested).take();
}

}  // namespace muster::kueue
