#include "scheduler/kueue/admission/cycle_order.hpp"

#include <algorithm>
#include <tuple>

namespace muster::kueue {
namespace {

auto seniority_of(const Nominee& nominee) {
  return std::tuple(-std::int64_t{nominee.claimant.priority}, nominee.claimant.queued_at,
                    nominee.arrival);
}

// The sort key that a child of a cohort would have if the head were admitted.
auto share_with(const Nominee& nominee, QuotaTree::Member child, QuotaTree& tree) {
  const Usage& usage = nominee.assignment.usage;
  tree.charge(nominee.claimant.queue, usage, 1);
  const bool borrows = std::ranges::any_of(
      usage, [&](const Use& use) { return tree.borrows_with(child, use.cell, 0); });
  const Share share = tree.share(child);
  tree.charge(nominee.claimant.queue, usage, -1);
  return std::tuple(borrows, share, seniority_of(nominee));
}

Nominee* winner_in(QuotaTree::Member member, std::span<Nominee> nominees, QuotaTree& tree) {
  if (tree.is_queue(member)) {
    const auto own = std::ranges::find(nominees, member,
                                       [](const Nominee& each) { return each.claimant.queue; });
    return own == nominees.end() ? nullptr : &*own;
  }
  Nominee* best = nullptr;
  decltype(share_with(*best, member, tree)) lowest;
  for (const QuotaTree::Member child : tree.children(member)) {
    Nominee* contender = winner_in(child, nominees, tree);
    if (contender == nullptr) continue;
    const auto existing = share_with(*contender, child, tree);
    if (best != nullptr && !(existing < lowest)) continue;
    best = contender;
    lowest = existing;
  }
  return best;
}

}  // namespace

void sort_nominees(std::span<Nominee> nominees) {
  std::ranges::sort(nominees, {}, [](const Nominee& each) {
    return std::pair(each.assignment.borrowing, seniority_of(each));
  });
}

void promote_fairest(std::span<Nominee> nominees, QuotaTree& tree) {
  if (nominees.size() < 2) return;
  Nominee* winner = winner_in(tree.root(nominees.front().claimant.queue), nominees, tree);
  std::rotate(nominees.data(), winner, winner + 1);
}

}  // namespace muster::kueue
