#include "sim/autoscaling/karpenter/consolidation.hpp"

#include <algorithm>
#include <set>

namespace muster {
namespace {

constexpr std::size_t kMostNodesInACommand = 100;
constexpr std::size_t kMinTypesForSpotToSpot = 15;
// Under the Balanced policy, the share of a NodePool's price that a command saves must be at least
// this many times the share of its disruption cost that the command incurs.
constexpr double kBalancedThreshold = 0.5;

double price_of(std::span<const DisruptionCandidate> nodes) {
  double sum = 0;
  for (const DisruptionCandidate& each : nodes) sum += each.plan->price;
  return sum;
}

std::string type_of(const PoolPlan& plan) { return plan.pool->label(kInstanceTypeLabel); }

}  // namespace

std::optional<DisruptionCommand> Consolidation::best_command(
    std::vector<DisruptionCandidate> candidates) {
  std::ranges::stable_sort(candidates, std::greater(), [](const DisruptionCandidate& each) {
    return each.plan->price / each.disruption_cost;
  });
  const auto busy =
      std::ranges::stable_partition(candidates, [](const auto& each) { return each.pods.empty(); });
  std::vector<DisruptionCandidate> empty = within_budgets({candidates.begin(), busy.begin()});
  if (!empty.empty()) return DisruptionCommand{std::move(empty)};

  if (auto command = multi_node_command(within_budgets(busy))) return command;
  for (const DisruptionCandidate& each : busy) {
    if (auto command = command_for({&each, 1})) return command;
  }
  return std::nullopt;
}

std::vector<DisruptionCandidate> Consolidation::within_budgets(
    std::span<const DisruptionCandidate> nodes) const {
  std::vector<NodePoolBudgetAndCost> left = pools_;
  std::vector<DisruptionCandidate> chosen;
  for (const DisruptionCandidate& each : nodes) {
    NodePoolBudgetAndCost& pool = left[each.node_pool()];
    if ((each.pods.empty() ? pool.may_remove_empty : pool.may_remove_underutilised)-- > 0)
      chosen.push_back(each);
  }
  return chosen;
}

// Finds the longest prefix of `nodes` that can be consolidated. It uses binary search, as Karpenter
// does, although a longer prefix can work where a shorter one does not.
std::optional<DisruptionCommand> Consolidation::multi_node_command(
    std::span<const DisruptionCandidate> nodes) {
  std::optional<DisruptionCommand> best;
  for (std::size_t least = 2, most = std::min(nodes.size(), kMostNodesInACommand); least <= most;) {
    const std::size_t count = (least + most) / 2;
    if (auto command = command_for(nodes.first(count))) {
      best = std::move(command);
      least = count + 1;
    } else {
      most = count - 1;
    }
  }
  return best;
}

std::optional<DisruptionCommand> Consolidation::command_for(
    std::span<const DisruptionCandidate> nodes) {
  DisruptionCommand command{within_budgets(nodes)};
  if (command.nodes.size() < nodes.size()) return std::nullopt;
  const std::size_t mark = snapshot_->mark();
  Demand moved;
  for (const DisruptionCandidate& each : nodes) {
    snapshot_->close(each.node);
    for (const auto& [cls, pods] : each.pods) moved[cls] += pods;
  }
  const Demand unplaced = without_room(moved, *snapshot_);
  snapshot_->undo_to(mark);
  if (moved.empty()) return command;
  if (!unplaced.empty()) {
    command.replacement = replacement_for(nodes, unplaced);
    if (!command.replacement) return std::nullopt;
  }
  return meets_balanced_threshold(command) ? std::optional(std::move(command)) : std::nullopt;
}

std::optional<NodeClaim> Consolidation::replacement_for(std::span<const DisruptionCandidate> nodes,
                                                        const Demand& unplaced) const {
  const bool all_spot =
      std::ranges::all_of(nodes, [](const auto& each) { return each.plan->spot; });
  if (all_spot && !compiled_->scenario().autoscaling.karpenter.spot_to_spot) return std::nullopt;
  std::optional<NodeClaim> claim =
      packer_->pack_in_one(unplaced, *snapshot_, *node_counts_, price_of(nodes));
  if (!claim) return std::nullopt;

  const std::vector<PoolPlan>& pools = compiled_->pools();
  const bool to_spot = all_spot || pools[claim->options.front()].spot;
  std::erase_if(claim->options, [&](std::size_t pool) { return pools[pool].spot != to_spot; });
  if (nodes.size() == 1 && !all_spot) return claim;

  std::set<std::string> types;
  for (const std::size_t pool : claim->options) types.insert(type_of(pools[pool]));
  if (nodes.size() == 1) return types.size() < kMinTypesForSpotToSpot ? std::nullopt : claim;
  // Replacing several nodes with the instance type of one of them amounts to deleting the rest, so
  // the replacement must then be cheaper than that node.
  for (const DisruptionCandidate& each : nodes) {
    if (!types.contains(type_of(*each.plan))) continue;
    std::erase_if(claim->options,
                  [&](std::size_t pool) { return pools[pool].price >= each.plan->price; });
  }
  return claim->options.empty() ? std::nullopt : claim;
}

bool Consolidation::meets_balanced_threshold(const DisruptionCommand& command) const {
  const double price = price_of(command.nodes);
  const double saved =
      price -
      (command.replacement ? compiled_->pools()[command.replacement->options.front()].price : 0);
  std::map<std::size_t, NodePoolBudgetAndCost> parts;
  for (const DisruptionCandidate& each : command.nodes) {
    parts[each.node_pool()].price += each.plan->price;
    parts[each.node_pool()].disruption_cost += each.disruption_cost;
  }
  const std::vector<KarpenterPool>& specs = compiled_->scenario().autoscaling.karpenter.pools;
  return std::ranges::all_of(parts, [&](const auto& entry) {
    const auto& [index, part] = entry;
    const NodePoolBudgetAndCost& whole = pools_[index];
    return specs[index].policy != KarpenterPool::Policy::kBalanced ||
           (part.price > 0 &&
            saved * part.price / price / whole.price >=
                kBalancedThreshold * part.disruption_cost / whole.disruption_cost);
  });
}

}  // namespace muster
