#include "scheduler/kueue/admission/cycle_order.hpp"

#include <algorithm>
#include <tuple>

namespace muster::kueue {
namespace {

auto seniority_of(const QueueHead& head) {
  return std::tuple(-std::int64_t{head.incoming.priority}, head.incoming.queued_at, head.arrival);
}

// The sort key that a child of a cohort would have if the head were admitted.
auto share_with(const QueueHead& head, QuotaTree::MemberId child, QuotaTree& tree) {
  const Usage& usage = head.assignment.usage;
  tree.charge(head.incoming.queue, usage, 1);
  const bool borrows = std::ranges::any_of(usage, [&](const FlavorAmount& use) {
    return tree.borrows_with(child, use.flavor_resource, 0);
  });
  const DominantShare share = tree.share(child);
  tree.charge(head.incoming.queue, usage, -1);
  return std::tuple(borrows, share, seniority_of(head));
}

QueueHead* winner_in(QuotaTree::MemberId member, std::span<QueueHead> heads, QuotaTree& tree) {
  if (tree.is_queue(member)) {
    const auto own =
        std::ranges::find(heads, member, [](const QueueHead& each) { return each.incoming.queue; });
    return own == heads.end() ? nullptr : &*own;
  }
  QueueHead* best = nullptr;
  decltype(share_with(*best, member, tree)) lowest;
  for (const QuotaTree::MemberId child : tree.children(member)) {
    QueueHead* contender = winner_in(child, heads, tree);
    if (contender == nullptr) continue;
    const auto existing = share_with(*contender, child, tree);
    if (best != nullptr && !(existing < lowest)) continue;
    best = contender;
    lowest = existing;
  }
  return best;
}

}  // namespace

void sort_heads(std::span<QueueHead> heads) {
  std::ranges::sort(heads, {}, [](const QueueHead& each) {
    return std::pair(each.assignment.borrowing, seniority_of(each));
  });
}

void promote_fairest(std::span<QueueHead> heads, QuotaTree& tree) {
  if (heads.size() < 2) return;
  QueueHead* winner = winner_in(tree.root(heads.front().incoming.queue), heads, tree);
  std::rotate(heads.data(), winner, winner + 1);
}

}  // namespace muster::kueue
