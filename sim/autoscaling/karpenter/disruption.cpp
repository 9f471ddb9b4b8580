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
  if (!pending_validation_)
    polls_at_ = std::min(polls_at_, next_tick(last_poll_, kPollPeriod, time));
  wake_at(polls_at_);
}

// A command that is carried out starts the loop again at once. After one that fails validation, the
// loop goes on with the next method.
void Karpenter::poll() {
  const Millis now = world().now;
  const std::optional<PendingValidation> pending = std::exchange(pending_validation_, std::nullopt);
  polls_at_ = kNever;
  last_poll_ = now;
  Demand unplaced;
  ClusterSnapshot snapshot = place_waiting_pods(unplaced);
  const std::vector<DisruptionCandidate> nodes = candidates(snapshot);
  if (nodes.empty()) return;
  // No pod is moved to a node that is still within its consolidateAfter.
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    if (spec_of(slot) == nullptr || slot.node == kNo<NodeId> ||
        spec_of(slot)->consolidate_after == kNever)
      continue;
    const Millis from = consolidatable_at(slot);
    if (from <= now) continue;
    snapshot.close(slot.node);
    poll_at(from);
  }
  const auto counts_without = [this,
                               present = launch_counts()](std::span<const NodeSlotId> departing) {
    NodeCounts counts = present;
    for (const NodeSlotId slot : departing) discount(counts, slot);
    return counts;
  };
  Consolidation consolidation(*world().compiled, packer_, snapshot, unplaced, counts_without,
                              node_pool_states());
  if (pending && validate(*pending, nodes, consolidation)) {
    consolidation_state_.note_change(now);
    polls_at_ = now;
    return;
  }
  if (pending) poll_at(now);
  using enum DisruptionMethod;
  for (const DisruptionMethod method : {kEmptiness, kMultiNode, kSingleNode}) {
    if ((!pending || method > pending->method) && try_method(method, nodes, consolidation)) return;
  }
}

bool Karpenter::try_method(DisruptionMethod method, std::vector<DisruptionCandidate> candidates,
                           Consolidation& consolidation) {
  const Millis now = world().now;
  const bool wants_empty = method == DisruptionMethod::kEmptiness;
  std::erase_if(candidates,
                [&](const DisruptionCandidate& each) { return each.pods.empty() != wants_empty; });
  if (candidates.empty()) return false;
  if (const Millis until =
          wants_empty ? now : consolidation_state_.skipped_until(method, now, now - kPollPeriod);
      until > now) {
    poll_at(until);
    return false;
  }
  const bool is_held = consolidation.is_held_by_budgets(method, candidates);
  const std::optional<DisruptionCommand> command =
      consolidation.best_command(method, std::move(candidates));
  if (!command) {
    if (!wants_empty && !is_held) consolidation_state_.note_nothing_found(method);
    return false;
  }
  pending_validation_ = PendingValidation{{}, method, command->replacement.has_value()};
  for (const DisruptionCandidate& each : command->nodes)
    pending_validation_->nodes.push_back(ref_to(each.slot));
  polls_at_ = now + kValidationDelay;
  return true;
}

Millis Karpenter::consolidatable_at(const Fleet::NodeSlot& slot) {
  return history_of(slot.machine.slot).last_pod_event.value_or(slot.ready_at) +
         spec_of(slot)->consolidate_after;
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
    // A pinned pod selects its own node.
    if (std::ranges::any_of(pods,
                            [&](PodId pod) { return world().cluster[pod].pin != kNo<PinId>; }))
      continue;
    Millis from = std::max(consolidatable_at(slot), history_of(slot.machine.slot).nominated_until);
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
bool Karpenter::validate(const PendingValidation& pending,
                         std::vector<DisruptionCandidate> candidates,
                         Consolidation& consolidation) {
  const bool is_for_empty = pending.method == DisruptionMethod::kEmptiness;
  std::erase_if(candidates, [&](const DisruptionCandidate& each) {
    return each.pods.empty() != is_for_empty ||
           std::ranges::none_of(pending.nodes,
                                [&](NodeRef ref) { return ref.slot == each.slot && exists(ref); });
  });
  candidates = consolidation.within_budgets(candidates);
  if (candidates.size() < (is_for_empty ? 1 : pending.nodes.size())) return false;
  const std::optional<DisruptionCommand> command = consolidation.command_for(candidates);
  if (!command || command->replacement.has_value() != pending.replaces) return false;
  if (command->replacement) {
    const std::optional<NodeSlotId> slot = launcher_.launch(*command->replacement);
    if (!slot) return false;
    for (const DisruptionCandidate& each : candidates) fleet().set_leaving(each.slot, true);
    pending_replacements_.push_back({pending.nodes, ref_to(*slot)});
  } else {
    for (const DisruptionCandidate& each : candidates)
      drain_and_remove(each.slot, {.least = kMinDrainTime});
  }
  for (const NodeId node : command->destinations) nominate(world().machines[node].slot);
  return true;
}

bool Karpenter::advance(const PendingReplacement& pending) {
  const bool replacement_alive =
      exists(pending.replacement) && !slot_at(pending.replacement.slot).is_terminating();
  if (replacement_alive && slot_at(pending.replacement.slot).state != Fleet::State::kReady)
    return false;
  for (const NodeRef node : pending.nodes) {
    if (!exists(node)) continue;
    if (replacement_alive) {
      drain_and_remove(node.slot, {.least = kMinDrainTime});
    } else {
      fleet().set_leaving(node.slot, false);
    }
  }
  return true;
}

}  // namespace muster
