#include "sim/autoscaling/karpenter/consolidation.hpp"

#include <algorithm>
#include <set>

namespace muster {
namespace {

constexpr std::size_t kMostNodesInAMove = 100;
constexpr std::size_t kTypesForASpotSwap = 15;
// Under the Balanced policy: the least share of the price saved, for each share of disruption.
constexpr double kBalancedThreshold = 0.5;

double price_of(std::span<const Disruptable> nodes) {
  double sum = 0;
  for (const Disruptable& each : nodes) sum += each.plan->price;
  return sum;
}

std::string type_of(const PoolPlan& plan) { return plan.pool->label(kInstanceTypeLabel); }

}  // namespace

std::optional<Move> Consolidation::best_move(std::vector<Disruptable> candidates) {
  std::ranges::stable_sort(candidates, std::greater(), [](const Disruptable& each) {
    return each.plan->price / each.disruption;
  });
  const auto busy =
      std::ranges::stable_partition(candidates, [](const auto& each) { return each.pods.empty(); });
  std::vector<Disruptable> empty = within_budgets({candidates.begin(), busy.begin()});
  if (!empty.empty()) return Move{std::move(empty)};

  if (auto move = longest_move(within_budgets(busy))) return move;
  for (const Disruptable& each : busy) {
    if (auto move = move_for({&each, 1})) return move;
  }
  return std::nullopt;
}

std::vector<Disruptable> Consolidation::within_budgets(std::span<const Disruptable> nodes) const {
  std::vector<NodePoolState> left = pools_;
  std::vector<Disruptable> chosen;
  for (const Disruptable& each : nodes) {
    NodePoolState& pool = left[each.node_pool()];
    if ((each.pods.empty() ? pool.may_remove_empty : pool.may_remove_underutilised)-- > 0)
      chosen.push_back(each);
  }
  return chosen;
}

// By bisection, as Karpenter does, although a longer run can work where a shorter one does not.
std::optional<Move> Consolidation::longest_move(std::span<const Disruptable> nodes) {
  std::optional<Move> best;
  for (std::size_t least = 2, most = std::min(nodes.size(), kMostNodesInAMove); least <= most;) {
    const std::size_t count = (least + most) / 2;
    if (auto move = move_for(nodes.first(count))) {
      best = std::move(move);
      least = count + 1;
    } else {
      most = count - 1;
    }
  }
  return best;
}

std::optional<Move> Consolidation::move_for(std::span<const Disruptable> nodes) {
  Move move{within_budgets(nodes)};
  if (move.nodes.size() < nodes.size()) return std::nullopt;
  const std::size_t mark = snapshot_->mark();
  Demand moved;
  for (const Disruptable& each : nodes) {
    snapshot_->close(each.node);
    for (const auto& [cls, pods] : each.pods) moved[cls] += pods;
  }
  const Demand homeless = without_room(moved, *snapshot_);
  snapshot_->undo_to(mark);
  if (moved.empty()) return move;
  if (!homeless.empty()) {
    move.replacement = replacement_for(nodes, homeless);
    if (!move.replacement) return std::nullopt;
  }
  return is_worth_it(move) ? std::optional(std::move(move)) : std::nullopt;
}

std::optional<Claim> Consolidation::replacement_for(std::span<const Disruptable> nodes,
                                                    const Demand& homeless) const {
  const bool all_spot =
      std::ranges::all_of(nodes, [](const auto& each) { return each.plan->spot; });
  if (all_spot && !compiled_->scenario().autoscaling.karpenter.spot_to_spot) return std::nullopt;
  std::optional<Claim> claim =
      packer_->pack_in_one(homeless, *snapshot_, *census_, price_of(nodes));
  if (!claim) return std::nullopt;

  const std::vector<PoolPlan>& pools = compiled_->pools();
  const bool to_spot = all_spot || pools[claim->options.front()].spot;
  std::erase_if(claim->options, [&](std::size_t pool) { return pools[pool].spot != to_spot; });
  if (nodes.size() == 1 && !all_spot) return claim;

  std::set<std::string> types;
  for (const std::size_t pool : claim->options) types.insert(type_of(pools[pool]));
  if (nodes.size() == 1) return types.size() < kTypesForASpotSwap ? std::nullopt : claim;
  // Replacing several nodes by the like of one of them is only a roundabout way to remove the rest.
  for (const Disruptable& each : nodes) {
    if (!types.contains(type_of(*each.plan))) continue;
    std::erase_if(claim->options,
                  [&](std::size_t pool) { return pools[pool].price >= each.plan->price; });
  }
  return claim->options.empty() ? std::nullopt : claim;
}

bool Consolidation::is_worth_it(const Move& move) const {
  const double price = price_of(move.nodes);
  const double saved =
      price - (move.replacement ? compiled_->pools()[move.replacement->options.front()].price : 0);
  std::map<std::size_t, NodePoolState> parts;
  for (const Disruptable& each : move.nodes) {
    parts[each.node_pool()].price += each.plan->price;
    parts[each.node_pool()].disruption += each.disruption;
  }
  const std::vector<KarpenterPool>& specs = compiled_->scenario().autoscaling.karpenter.pools;
  return std::ranges::all_of(parts, [&](const auto& entry) {
    const auto& [index, part] = entry;
    const NodePoolState& whole = pools_[index];
    return specs[index].policy != KarpenterPool::Policy::kBalanced ||
           (part.price > 0 && saved * part.price / price / whole.price >=
                                  kBalancedThreshold * part.disruption / whole.disruption);
  });
}

}  // namespace muster
