#include "scheduler/kueue/admission/assignment.hpp"

#include <algorithm>

namespace muster::kueue {
namespace {

// Kueue's granular mode: what it takes to get some quota. The preemption modes go from worst to
// best.
struct Outlook {
  enum class Way : std::uint8_t { kNone, kNoVictims, kPreempt, kReclaim, kFit };

  Way way = Way::kFit;
  int borrowing = 0;
};

// The result of trying one flavor for one request.
struct Offer {
  // The mode of the request's worst resource.
  Outlook outlook;
  int borrowing = 0;
  Cells contested;
  std::size_t position = 0;
};

class FlavorSearch {
 public:
  using enum Outlook::Way;

  FlavorSearch(QuotaCache& cache, const Claimant& claimant)
      : cache_(&cache),
        tree_(&cache.tree()),
        claimant_(&claimant),
        rules_(&tree_->rules(claimant.queue)) {}

  // `assumed` is the quota that the workload's earlier requests take.
  Offer best_offer(const PodSet::Request& claim, int count, const Usage& assumed) {
    Offer best{.outlook = {kNone}};
    for (std::size_t position = 0; position < claim.flavors.size(); ++position) {
      Offer offer = offer_of(claim, position, count, assumed);
      if (ends_search(offer.outlook)) return offer;
      if (position == 0 || is_better(offer.outlook, best.outlook)) best = std::move(offer);
    }
    return best;
  }

 private:
  Offer offer_of(const PodSet::Request& claim, std::size_t position, int count,
                 const Usage& assumed) {
    Offer offer{.position = position};
    for (const auto& [resource, amount] : claim.needs) {
      const Cell cell{claim.flavors[position], resource};
      const Outlook outlook = outlook_of({cell, amount_in(assumed, cell) + Int128{amount} * count});
      if (outlook.way == kNone) return {.outlook = outlook, .contested = {cell}};
      if (outlook.way != kFit) offer.contested.push_back(cell);
      if (is_better(offer.outlook, outlook)) offer.outlook = outlook;
      offer.borrowing = std::max(offer.borrowing, outlook.borrowing);
    }
    return offer;
  }

  Outlook outlook_of(Use use) {
    const QuotaTree::Member queue = claimant_->queue;
    if (use.amount > tree_->potential(queue, use.cell)) return {kNone};
    const QuotaTree::Reach reach = tree_->reach(queue, use);
    if (use.amount <= tree_->available(queue, use.cell)) return {kFit, reach.height};
    const bool preempts_to_borrow =
        rules_->preempts_to_borrow || (!cache_->config().fair_sharing.empty() &&
                                       rules_->within_cohort != KueueConfig::Victims::kNobody);
    if (use.amount > tree_->quota(queue, use.cell) && !reach.may_reclaim && !preempts_to_borrow)
      return {kNone};

    const Victims victims = find_victims(*cache_, *claimant_, {use}, {use.cell});
    if (victims.empty()) return {kNoVictims, reach.height};
    for (const Holder* victim : victims) tree_->charge(victim->queue, victim->usage, -1);
    const int height = tree_->reach(queue, use).height;
    for (const Holder* victim : victims) tree_->charge(victim->queue, victim->usage, 1);
    return {std::ranges::count(victims, queue, &Holder::queue) > 0 ? kPreempt : kReclaim, height};
  }

  [[nodiscard]] bool is_better(Outlook one, Outlook other) const {
    if (one.way == kNone || other.way == kNone) return one.way != kNone;
    if ((one.way == kNoVictims) != (other.way == kNoVictims)) return other.way == kNoVictims;
    if (one.way == other.way || (rules_->prefers_preempting && one.borrowing != other.borrowing))
      return one.borrowing < other.borrowing;
    return one.way > other.way;
  }

  [[nodiscard]] bool ends_search(Outlook outlook) const {
    return outlook.way > kNoVictims &&
           (outlook.way == kFit || !rules_->tries_next_before_preempting) &&
           (outlook.borrowing == 0 || !rules_->tries_next_before_borrowing);
  }

  QuotaCache* cache_;
  QuotaTree* tree_;
  const Claimant* claimant_;
  const KueueConfig::ClusterQueue* rules_;
};

}  // namespace

Assignment assign(QuotaCache& cache, const Claimant& claimant, const GroupSpec& spec) {
  FlavorSearch search(cache, claimant);
  Assignment assignment;
  Cells contested;
  for (const PodSet& set : pod_sets_of(spec)) {
    const int count = set.count - (assignment.choices.empty() ? claimant.surplus : 0);
    std::size_t choice = 0;
    std::size_t stride = 1;
    for (const PodSet::Request& claim : set.requests) {
      if (count == 0) break;
      const Offer offer = search.best_offer(claim, count, assignment.usage);
      if (offer.outlook.way == Outlook::Way::kNone) {
        return {.mode = Assignment::Mode::kNoFit,
                .why = {Reason::kQueueQuota, offer.contested.front().resource}};
      }
      contested.insert(contested.end(), offer.contested.begin(), offer.contested.end());
      assignment.borrowing = std::max(assignment.borrowing, offer.borrowing);
      for (const auto& [resource, amount] : claim.needs)
        add_use(assignment.usage,
                {{claim.flavors[offer.position], resource}, Int128{amount} * count});
      choice += stride * offer.position;
      stride *= claim.flavors.size();
    }
    assignment.choices.push_back(static_cast<std::uint32_t>(choice));
  }
  if (contested.empty()) return assignment;
  assignment.mode = Assignment::Mode::kPreempt;
  assignment.why = {Reason::kQueueQuota, contested.front().resource};
  for (const Holder* victim : find_victims(cache, claimant, assignment.usage, contested))
    assignment.victims.push_back(victim->group);
  return assignment;
}

}  // namespace muster::kueue
