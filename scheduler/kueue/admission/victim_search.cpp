#include "scheduler/kueue/admission/victim_search.hpp"

#include <algorithm>

#include "scheduler/kueue/local_queues/victim_order.hpp"

namespace muster::kueue {
namespace {

using MemberId = QuotaTree::MemberId;

// Kueue's classical preemption takes victims from borrowing queues first, and then from the
// incoming workload's queue. Under fair sharing, this class only fills back unneeded victims.
class ClassicalSearch {
 public:
  ClassicalSearch(QuotaCache& cache, const PendingWorkload& incoming, const Usage& usage,
                  const FlavorResources& contested)
      : cache_(&cache),
        tree_(&cache.tree()),
        rules_(&tree_->rules(incoming.queue)),
        incoming_(&incoming),
        usage_(&usage),
        contested_(&contested) {}

  Victims find() {
    if (!cache_->config().fair_sharing.empty())
      return fill_back(take_fair_victims(*cache_, *incoming_, *usage_, *contested_), true);
    collect_borrowers();
    const bool from_others = !targets_.empty();
    const bool reclaims = std::ranges::count(targets_, PreemptionVariant::kHierarchicalReclaim,
                                             &TargetQueue::variant) > 0;
    add_target(incoming_->queue, QuotaTree::kNobody, PreemptionVariant::kWithinQueue,
               rules_->within_queue);

    const bool under_nominal =
        std::ranges::none_of(*contested_, [&](FlavorResource flavor_resource) {
          return tree_->borrows_with(incoming_->queue, flavor_resource, 1);
        });
    if (!from_others || (!rules_->preempts_to_borrow && !under_nominal)) return attempt(true);
    const bool borrows_first = rules_->preempts_to_borrow || reclaims;
    Victims victims = attempt(borrows_first);
    return victims.empty() ? attempt(!borrows_first) : victims;
  }

 private:
  // Why a queue's workloads may be preempted. Earlier variants are tried first.
  enum class PreemptionVariant : std::uint8_t { kHierarchicalReclaim, kPriority, kWithinQueue };

  // A ClusterQueue that has candidates for preemption.
  struct TargetQueue {
    MemberId queue;
    // The lowest cohort that contains both this queue and the incoming workload's.
    MemberId common;
    PreemptionVariant variant;
    VictimCandidates candidates;
  };

  void add_target(MemberId queue, MemberId common, PreemptionVariant variant,
                  KueueConfig::PreemptionPolicy policy) {
    const VictimCandidates candidates(*cache_, queue, policy, *incoming_, *contested_);
    if (candidates.front() != nullptr) targets_.push_back({queue, common, variant, candidates});
  }

  void collect_borrowers() {
    if (rules_->within_cohort == KueueConfig::PreemptionPolicy::kNobody) return;
    Usage rest = *usage_;
    bool covered = false;
    for (MemberId own = incoming_->queue; tree_->parent(own) != QuotaTree::kNobody;
         own = tree_->parent(own)) {
      covered |= std::ranges::none_of(rest, [&](const FlavorAmount& use) {
        return tree_->borrows_with(own, use.flavor_resource, use.amount);
      });
      for (FlavorAmount& use : rest)
        use.amount =
            std::max<Int128>(0, use.amount - tree_->local_available(own, use.flavor_resource));
      for (const MemberId other : tree_->children(tree_->parent(own))) {
        if (other != own)
          collect_below(
              other, tree_->parent(own),
              covered ? PreemptionVariant::kHierarchicalReclaim : PreemptionVariant::kPriority);
      }
    }
  }

  void collect_below(MemberId member, MemberId common, PreemptionVariant variant) {
    if (!tree_->borrows_any(member, *contested_)) return;
    if (tree_->is_queue(member)) add_target(member, common, variant, rules_->within_cohort);
    for (const MemberId child : tree_->children(member)) collect_below(child, common, variant);
  }

  [[nodiscard]] bool may_take_from(const TargetQueue& target, bool borrowing) const {
    const AdmittedWorkload* first = target.candidates.front();
    if (first == nullptr || target.variant == PreemptionVariant::kWithinQueue)
      return first != nullptr;
    if (borrowing && target.variant == PreemptionVariant::kPriority &&
        (!rules_->preempts_to_borrow || first->priority >= incoming_->priority ||
         first->priority > rules_->borrow_threshold.value_or(first->priority)))
      return false;
    for (MemberId member = target.queue; member != target.common; member = tree_->parent(member)) {
      if (!tree_->borrows_any(member, *contested_)) return false;
    }
    return true;
  }

  Victims attempt(bool borrowing) {
    std::vector<TargetQueue> targets = targets_;
    Victims victims;
    do {
      std::erase_if(targets,
                    [&](const TargetQueue& each) { return !may_take_from(each, borrowing); });
      if (targets.empty()) break;
      const auto first =
          std::ranges::min_element(targets, [](const TargetQueue& a, const TargetQueue& b) {
            const AdmittedWorkload& one = *a.candidates.front();
            const AdmittedWorkload& other = *b.candidates.front();
            return one.is_evicted == other.is_evicted && a.variant != b.variant
                       ? a.variant < b.variant
                       : one < other;
          });
      cache_->count(*victims.emplace_back(first->candidates.take()), -1);
    } while (!fits(borrowing));
    return fill_back(std::move(victims), borrowing);
  }

  // Spares the victims that turn out not to be needed, the last taken first, and puts the usage of
  // all victims back in the quota tree. Returns no victims if the workload still would not fit.
  Victims fill_back(Victims victims, bool borrowing) {
    const bool helps = !victims.empty() && fits(borrowing);
    for (std::size_t index = helps ? victims.size() - 1 : 0; index-- > 0;) {
      cache_->count(*victims[index], 1);
      if (fits(borrowing)) {
        victims[index] = nullptr;
      } else {
        cache_->count(*victims[index], -1);
      }
    }
    std::erase(victims, nullptr);
    for (const AdmittedWorkload* victim : victims) cache_->count(*victim, 1);
    return helps ? victims : Victims();
  }

  [[nodiscard]] bool fits(bool borrowing) const {
    return tree_->has_room(incoming_->queue, *usage_) &&
           (borrowing || std::ranges::none_of(*usage_,
                                              [&](const FlavorAmount& use) {
                                                return tree_->borrows_with(incoming_->queue,
                                                                           use.flavor_resource,
                                                                           use.amount);
                                              })) &&
           incoming_->finds_domains(*cache_);
  }

  QuotaCache* cache_;
  QuotaTree* tree_;
  const KueueConfig::ClusterQueue* rules_;
  const PendingWorkload* incoming_;
  const Usage* usage_;
  const FlavorResources* contested_;
  std::vector<TargetQueue> targets_;
};

}  // namespace

VictimCandidates::VictimCandidates(const QuotaCache& cache, MemberId queue,
                                   KueueConfig::PreemptionPolicy policy,
                                   const PendingWorkload& incoming,
                                   const FlavorResources& contested)
    : next_(cache.admitted_in(queue).begin()),
      end_(cache.admitted_in(queue).end()),
      policy_(policy),
      incoming_(&incoming),
      contested_(&contested) {
  if (policy == KueueConfig::PreemptionPolicy::kNobody) drop_all();
  skip_to_candidate();
  const UsageLedger* ledger = cache.ledger_of(queue);
  if (ledger == nullptr) return;
  Victims all;
  while (front() != nullptr) all.push_back(take());
  order_by_share(all, *ledger);
  reordered_.assign(all.rbegin(), all.rend());
}

const AdmittedWorkload* VictimCandidates::take() {
  const AdmittedWorkload* taken = front();
  if (reordered_.empty()) {
    ++next_;
    skip_to_candidate();
  } else {
    reordered_.pop_back();
  }
  return taken;
}

void VictimCandidates::skip_to_candidate() {
  using enum KueueConfig::PreemptionPolicy;
  for (; next_ != end_; ++next_) {
    if (policy_ != kAny && next_->priority >= incoming_->priority) {
      const bool is_too_high = policy_ == kLowerPriority || next_->priority > incoming_->priority;
      if (is_too_high && !next_->is_evicted) break;
      if (is_too_high || next_->queued_at <= incoming_->queued_at) continue;
    }
    if (std::ranges::any_of(*contested_, [&](FlavorResource flavor_resource) {
          return amount_in(next_->usage, flavor_resource) > 0;
        }))
      return;
  }
  drop_all();
}

Victims find_victims(QuotaCache& cache, const PendingWorkload& incoming, const Usage& usage,
                     const FlavorResources& contested) {
  if (!cache.tree().rules(incoming.queue).preempts()) return {};
  return ClassicalSearch(cache, incoming, usage, contested).find();
}

}  // namespace muster::kueue
