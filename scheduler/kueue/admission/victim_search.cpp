#include "scheduler/kueue/admission/victim_search.hpp"

#include <algorithm>

namespace muster::kueue {
namespace {

using Member = QuotaTree::Member;

// Kueue's classical preemption takes victims from borrowing queues first, and then from the
// incoming workload's queue. Under fair sharing, this class only fills back unneeded victims.
class PrioritySearch {
 public:
  PrioritySearch(QuotaCache& cache, const Claimant& claimant, const Usage& usage,
                 const Cells& contested)
      : cache_(&cache),
        tree_(&cache.tree()),
        rules_(&tree_->rules(claimant.queue)),
        claimant_(&claimant),
        usage_(&usage),
        contested_(&contested) {}

  Victims find() {
    if (!cache_->config().fair_sharing.empty())
      return pared_down(take_fair_victims(*cache_, *claimant_, *usage_, *contested_), true);
    collect_borrowers();
    const bool from_others = !sources_.empty();
    const bool by_right = std::ranges::count(sources_, Ground::kOwnQuota, &Source::ground) > 0;
    add_source(claimant_->queue, QuotaTree::kNobody, Ground::kOwnQueue, rules_->within_queue);

    const bool under_nominal = std::ranges::none_of(
        *contested_, [&](Cell cell) { return tree_->borrows_with(claimant_->queue, cell, 1); });
    if (!from_others || (!rules_->preempts_to_borrow && !under_nominal)) return attempt(true);
    const bool borrows_first = rules_->preempts_to_borrow || by_right;
    Victims victims = attempt(borrows_first);
    return victims.empty() ? attempt(!borrows_first) : victims;
  }

 private:
  // Why a queue's workloads may be preempted. Earlier variants are tried first.
  enum class Ground : std::uint8_t { kOwnQuota, kPriority, kOwnQueue };

  // A ClusterQueue that has candidates for preemption.
  struct Source {
    Member queue;
    // The lowest cohort that contains both this queue and the incoming workload's.
    Member common;
    Ground ground;
    Candidates candidates;
  };

  void add_source(Member queue, Member common, Ground ground, KueueConfig::Victims policy) {
    const Candidates candidates(cache_->holders_in(queue), policy, *claimant_, *contested_);
    if (candidates.front() != nullptr) sources_.push_back({queue, common, ground, candidates});
  }

  void collect_borrowers() {
    if (rules_->within_cohort == KueueConfig::Victims::kNobody) return;
    Usage rest = *usage_;
    bool covered = false;
    for (Member own = claimant_->queue; tree_->parent(own) != QuotaTree::kNobody;
         own = tree_->parent(own)) {
      covered |= std::ranges::none_of(
          rest, [&](const Use& use) { return tree_->borrows_with(own, use.cell, use.amount); });
      for (Use& use : rest)
        use.amount = std::max<Int128>(0, use.amount - tree_->spare(own, use.cell));
      for (const Member other : tree_->children(tree_->parent(own))) {
        if (other != own)
          collect_below(other, tree_->parent(own), covered ? Ground::kOwnQuota : Ground::kPriority);
      }
    }
  }

  void collect_below(Member member, Member common, Ground ground) {
    if (!tree_->borrows_any(member, *contested_)) return;
    if (tree_->is_queue(member)) add_source(member, common, ground, rules_->within_cohort);
    for (const Member child : tree_->children(member)) collect_below(child, common, ground);
  }

  [[nodiscard]] bool may_take_from(const Source& source, bool borrowing) const {
    const Holder* first = source.candidates.front();
    if (first == nullptr || source.ground == Ground::kOwnQueue) return first != nullptr;
    if (borrowing && source.ground == Ground::kPriority &&
        (!rules_->preempts_to_borrow || first->priority >= claimant_->priority ||
         first->priority > rules_->borrow_threshold.value_or(first->priority)))
      return false;
    for (Member member = source.queue; member != source.common; member = tree_->parent(member)) {
      if (!tree_->borrows_any(member, *contested_)) return false;
    }
    return true;
  }

  Victims attempt(bool borrowing) {
    std::vector<Source> sources = sources_;
    Victims victims;
    do {
      std::erase_if(sources, [&](const Source& each) { return !may_take_from(each, borrowing); });
      if (sources.empty()) break;
      const auto first = std::ranges::min_element(sources, [](const Source& a, const Source& b) {
        return a.ground != b.ground ? a.ground < b.ground
                                    : *a.candidates.front() < *b.candidates.front();
      });
      count(*victims.emplace_back(first->candidates.take()), -1);
    } while (!fits(borrowing));
    return pared_down(std::move(victims), borrowing);
  }

  // Spares those that turn out not to be needed, the last taken first, and restores the tree.
  Victims pared_down(Victims victims, bool borrowing) {
    const bool helps = !victims.empty() && fits(borrowing);
    for (std::size_t index = helps ? victims.size() - 1 : 0; index-- > 0;) {
      count(*victims[index], 1);
      if (fits(borrowing)) {
        victims[index] = nullptr;
      } else {
        count(*victims[index], -1);
      }
    }
    std::erase(victims, nullptr);
    for (const Holder* victim : victims) count(*victim, 1);
    return helps ? victims : Victims();
  }

  [[nodiscard]] bool fits(bool borrowing) const {
    return tree_->has_room(claimant_->queue, *usage_) &&
           (borrowing || std::ranges::none_of(*usage_, [&](const Use& use) {
              return tree_->borrows_with(claimant_->queue, use.cell, use.amount);
            }));
  }

  void count(const Holder& holder, int sign) { tree_->charge(holder.queue, holder.usage, sign); }

  QuotaCache* cache_;
  QuotaTree* tree_;
  const KueueConfig::ClusterQueue* rules_;
  const Claimant* claimant_;
  const Usage* usage_;
  const Cells* contested_;
  std::vector<Source> sources_;
};

}  // namespace

Candidates::Candidates(const QuotaCache::Holders& holders, KueueConfig::Victims policy,
                       const Claimant& claimant, const Cells& contested)
    : next_(policy == KueueConfig::Victims::kNobody ? holders.end() : holders.begin()),
      end_(holders.end()),
      policy_(policy),
      claimant_(&claimant),
      contested_(&contested) {
  skip_to_candidate();
}

const Holder* Candidates::take() {
  const Holder* taken = &*next_++;
  skip_to_candidate();
  return taken;
}

void Candidates::skip_to_candidate() {
  using enum KueueConfig::Victims;
  for (; next_ != end_; ++next_) {
    if (policy_ != kAny && next_->priority >= claimant_->priority) {
      if (policy_ == kLowerPriority || next_->priority > claimant_->priority) break;
      if (next_->queued_at <= claimant_->queued_at) continue;
    }
    if (std::ranges::any_of(*contested_,
                            [&](Cell cell) { return amount_in(next_->usage, cell) > 0; }))
      return;
  }
  drop_all();
}

Victims find_victims(QuotaCache& cache, const Claimant& claimant, const Usage& usage,
                     const Cells& contested) {
  if (!cache.tree().rules(claimant.queue).preempts()) return {};
  return PrioritySearch(cache, claimant, usage, contested).find();
}

}  // namespace muster::kueue
