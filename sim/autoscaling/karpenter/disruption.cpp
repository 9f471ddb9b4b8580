#include <algorithm>
#include <cmath>

#include "scheduler/kube/placement/victims.hpp"
#include "sim/autoscaling/karpenter/karpenter.hpp"

namespace muster {
namespace {

constexpr Millis kPollPeriod = 10 * kSecond;
constexpr Millis kValidationDelay = 15 * kSecond;

}  // namespace

// While a command awaits validation, the disruption loop does nothing else.
void Karpenter::poll_at(Millis time) {
  if (!pending_validation_) polls_at_ = std::min(polls_at_, next_tick(kPollPeriod, time));
  wake_at(polls_at_);
}

void Karpenter::poll() {
  const std::optional<PendingValidation> pending = std::exchange(pending_validation_, std::nullopt);
  polls_at_ = kNever;
  Demand unplaced;
  ClusterSnapshot snapshot = take_snapshot(unplaced, displaced_pods());
  snapshot.close_upcoming_nodes();
  std::vector<DisruptionCandidate> nodes = candidates(snapshot);
  if (nodes.empty()) return;

  const NodeCounts sizes = node_counts();
  Consolidation consolidation(*world().compiled, packer_, snapshot, sizes, node_pool_states());
  if (pending) {
    validate(*pending, std::move(nodes), consolidation);
    poll_at(world().now);
  } else if (const std::optional<DisruptionCommand> command =
                 consolidation.best_command(std::move(nodes))) {
    pending_validation_ = PendingValidation{
        {}, command->nodes.front().pods.empty(), command->replacement.has_value()};
    for (const DisruptionCandidate& each : command->nodes)
      pending_validation_->nodes.push_back(ref_to(each.slot));
    polls_at_ = world().now + kValidationDelay;
  }
}

bool Karpenter::is_active(const KarpenterPool::Budget& budget) {
  if (!budget.schedule) return true;
  const Millis since = std::max<Millis>(0, settings_->epoch + world().now - budget.duration + 1);
  const Millis began = budget.schedule->next(since) - settings_->epoch;
  if (began > world().now) return false;
  poll_at(began + budget.duration);
  return true;
}

std::vector<NodePoolBudgetAndCost> Karpenter::node_pool_states() {
  std::vector<NodePoolBudgetAndCost> states(settings_->pools.size());
  std::vector<int> ready(states.size());
  std::vector<int> terminating(states.size());
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    if (spec_of(slot) == nullptr || slot.node == kNo<NodeId>) continue;
    const std::size_t index = *slot.machine.plan->pool->karpenter_pool;
    ++ready[index];
    terminating[index] += slot.is_terminating() ? 1 : 0;
    if (spec_of(slot)->policy != KarpenterPool::Policy::kBalanced) continue;
    states[index].price += slot.machine.plan->price;
    states[index].disruption_cost += candidate_of(slot, pods_to_move(slot.node)).disruption_cost;
  }
  for (std::size_t index = 0; index < states.size(); ++index) {
    int& empty = states[index].may_remove_empty;
    int& underutilised = states[index].may_remove_underutilised;
    empty = underutilised =
        ready[index] - terminating[index] - settings_->pools[index].min_nodes.value_or(0);
    for (const KarpenterPool::Budget& budget : settings_->pools[index].budgets) {
      if (!is_active(budget)) continue;
      const int nodes = budget.percent ? (budget.nodes * ready[index] + 99) / 100 : budget.nodes;
      if (budget.limits_empty) empty = std::min(empty, nodes - terminating[index]);
      if (budget.limits_underutilised)
        underutilised = std::min(underutilised, nodes - terminating[index]);
    }
  }
  return states;
}

DisruptionCandidate Karpenter::candidate_of(const Fleet::NodeSlot& slot,
                                            std::span<const PodId> pods) const {
  DisruptionCandidate node{slot.machine.slot, slot.node, slot.machine.plan};
  for (const PodId pod : pods) {
    ++node.pods[world().cluster[pod].cls];
    node.disruption_cost +=
        std::clamp(1 + std::ldexp(world().cluster.class_of(pod).priority, -25), 0.0, 10.0);
  }
  return node;
}

// A node on which the snapshot has placed a pending pod is not a candidate.
std::vector<DisruptionCandidate> Karpenter::candidates(const ClusterSnapshot& snapshot) {
  const std::vector<int> disruptions_allowed = kube::disruptions_allowed(world().cluster);
  const auto is_guarded = [&](PodId pod) {
    std::vector<int> allowed = disruptions_allowed;
    return !budgets_allow({&pod, 1}, allowed);
  };
  std::vector<DisruptionCandidate> nodes;
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    const KarpenterPool* spec = spec_of(slot);
    if (spec == nullptr || slot.node == kNo<NodeId> || slot.is_terminating() ||
        spec->consolidate_after == kNever || !snapshot.pods_added_to(slot.node).empty()) {
      continue;
    }
    const std::vector<PodId> pods = pods_to_move(slot.node);
    if (!pods.empty() && spec->policy == KarpenterPool::Policy::kWhenEmpty) continue;
    Millis from =
        std::max(slot.ready_at, last_pod_event_.grown_to(slot.node)) + spec->consolidate_after;
    for (const PodId pod : pods) from = std::max(from, protected_until(pod));
    if (from > world().now) {
      poll_at(from);
    } else if (std::ranges::none_of(pods, is_guarded)) {
      nodes.push_back(candidate_of(slot, pods));
    }
  }
  return nodes;
}

// A command for empty nodes removes those that are still empty. Any other command must still be
// valid as a whole.
void Karpenter::validate(const PendingValidation& pending,
                         std::vector<DisruptionCandidate> candidates,
                         Consolidation& consolidation) {
  std::erase_if(candidates, [&](const DisruptionCandidate& each) {
    return each.pods.empty() != pending.empty ||
           std::ranges::none_of(pending.nodes,
                                [&](NodeRef ref) { return ref.slot == each.slot && exists(ref); });
  });
  if (!pending.empty && candidates.size() < pending.nodes.size()) return;
  const std::optional<DisruptionCommand> command = consolidation.command_for(candidates);
  if (!command || command->replacement.has_value() != pending.replaces) return;
  if (!command->replacement) {
    for (const DisruptionCandidate& each : candidates) drain_and_remove(each.slot);
  } else if (const std::optional<NodeSlotId> slot = launch(*command->replacement)) {
    for (const DisruptionCandidate& each : candidates) fleet().set_leaving(each.slot, true);
    pending_replacements_.push_back({pending.nodes, ref_to(*slot)});
  }
}

bool Karpenter::advance(const PendingReplacement& pending) {
  const bool replacement_alive =
      exists(pending.replacement) && !slot_at(pending.replacement.slot).is_terminating();
  if (replacement_alive && slot_at(pending.replacement.slot).state != Fleet::State::kReady)
    return false;
  for (const NodeRef node : pending.nodes) {
    if (!exists(node)) continue;
    if (replacement_alive) {
      drain_and_remove(node.slot);
    } else {
      fleet().set_leaving(node.slot, false);
    }
  }
  return true;
}

}  // namespace muster
