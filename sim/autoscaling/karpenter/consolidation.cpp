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
    DisruptionMethod method, std::vector<DisruptionCandidate> candidates) {
  std::ranges::stable_sort(candidates, std::greater(), [](const DisruptionCandidate& each) {
    return each.plan->price / each.disruption_cost;
  });
  if (method == DisruptionMethod::kEmptiness) {
    std::vector<DisruptionCandidate> empty = within_budgets(candidates);
    return empty.empty() ? std::nullopt : std::optional(DisruptionCommand{std::move(empty)});
  }
  if (method == DisruptionMethod::kMultiNode) return multi_node_command(within_budgets(candidates));
  // The NodePools take turns, each with its best remaining node.
  std::vector<int> taken(pools_.size());
  std::vector<std::pair<int, std::size_t>> turns;
  turns.reserve(candidates.size());
  for (const DisruptionCandidate& each : candidates)
    turns.emplace_back(taken[each.node_pool()]++, turns.size());
  std::ranges::sort(turns);
  for (const auto& [turn, index] : turns) {
    if (auto command = command_for({&candidates[index], 1})) return command;
  }
  return std::nullopt;
}

bool Consolidation::is_held_by_budgets(DisruptionMethod method,
                                       std::span<const DisruptionCandidate> candidates) const {
  if (method != DisruptionMethod::kSingleNode)
    return within_budgets(candidates).size() < candidates.size();
  return std::ranges::any_of(candidates, [&](const DisruptionCandidate& each) {
    return pools_[each.node_pool()].may_remove_underutilised <= 0;
  });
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
  const std::vector<std::size_t> used = snapshot_->indices_used_since(mark);
  snapshot_->undo_to(mark);
  if (moved.empty()) return command;
  for (const std::size_t index : used) {
    // Karpenter does not count on a node that is still booting, nor buy another while there is one.
    if (index >= snapshot_->first_upcoming_index()) return std::nullopt;
    command.destinations.push_back(static_cast<NodeId>(index));
  }
  // A pod that waits at a NodePool's limit would get a new node once these have gone, and
  // Karpenter takes that node for their replacement.
  if (!unplaced.empty() || !waiting_->empty()) {
    const auto claims = packer_->pack_in_one(unplaced, *waiting_, *snapshot_, counts_without(nodes),
                                             price_of(nodes));
    if (!claims) return std::nullopt;
    if (!claims->empty()) {
      command.replacement = as_replacement(nodes, claims->front());
      if (!command.replacement) return std::nullopt;
    }
  }
  return meets_balanced_threshold(command) ? std::optional(std::move(command)) : std::nullopt;
}

// The nodes that go do not count against their NodePool's limits, although they outlast the launch.
NodeCounts Consolidation::counts_without(std::span<const DisruptionCandidate> nodes) const {
  NodeCounts staying = *node_counts_;
  for (const DisruptionCandidate& each : nodes) {
    if (!compiled_->scenario().autoscaling.karpenter.pools[each.node_pool()].min_nodes)
      --staying.sizes[each.plan - compiled_->pools().data()];
  }
  return staying;
}

std::optional<NodeClaim> Consolidation::as_replacement(std::span<const DisruptionCandidate> nodes,
                                                       NodeClaim claim) const {
  const bool all_spot =
      std::ranges::all_of(nodes, [](const auto& each) { return each.plan->spot; });
  if (all_spot && !compiled_->scenario().autoscaling.karpenter.spot_to_spot) return std::nullopt;
  const std::vector<PoolPlan>& pools = compiled_->pools();
  const bool to_spot = all_spot || pools[claim.options.front()].spot;
  std::erase_if(claim.options, [&](std::size_t pool) { return pools[pool].spot != to_spot; });
  if (nodes.size() == 1 && !all_spot) return claim;

  std::set<std::string> types;
  for (const std::size_t pool : claim.options) types.insert(type_of(pools[pool]));
  if (nodes.size() == 1)
    return types.size() < kMinTypesForSpotToSpot ? std::nullopt : std::optional(std::move(claim));
  // Replacing several nodes with the instance type of one of them amounts to deleting the rest, so
  // the replacement must then be cheaper than that node.
  for (const DisruptionCandidate& each : nodes) {
    if (!types.contains(type_of(*each.plan))) continue;
    std::erase_if(claim.options,
                  [&](std::size_t pool) { return pools[pool].price >= each.plan->price; });
  }
  return claim.options.empty() ? std::nullopt : std::optional(std::move(claim));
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
