#include <algorithm>
#include <cmath>

#include "scheduler/kube/placement/victims.hpp"
#include "sim/autoscaling/karpenter/karpenter.hpp"

namespace muster {
namespace {

constexpr Millis kPollPeriod = 10 * kSecond;
constexpr Millis kValidationDelay = 15 * kSecond;

}  // namespace

// While a proposal waits, the loop does nothing else.
void Karpenter::poll_at(Millis time) {
  if (!proposal_) polls_at_ = std::min(polls_at_, on_grid(kPollPeriod, time));
  wake_at(polls_at_);
}

void Karpenter::poll() {
  const std::optional<Proposal> proposal = std::exchange(proposal_, std::nullopt);
  polls_at_ = kNever;
  Demand homeless;
  ClusterSnapshot snapshot = survey(homeless, displaced_pods());
  snapshot.forget_expected();
  std::vector<Disruptable> nodes = candidates(snapshot);
  if (nodes.empty()) return;

  const Census sizes = census();
  Consolidation consolidation(*world().compiled, packer_, snapshot, sizes, node_pool_states());
  if (proposal) {
    confirm(*proposal, std::move(nodes), consolidation);
    poll_at(world().now);
  } else if (const std::optional<Move> move = consolidation.best_move(std::move(nodes))) {
    proposal_ = Proposal{{}, move->nodes.front().pods.empty(), move->replacement.has_value()};
    for (const Disruptable& each : move->nodes) proposal_->nodes.push_back(ref_to(each.slot));
    polls_at_ = world().now + kValidationDelay;
  }
}

bool Karpenter::holds_now(const KarpenterPool::Budget& budget) {
  if (!budget.schedule) return true;
  const Millis since = std::max<Millis>(0, settings_->epoch + world().now - budget.duration + 1);
  const Millis began = budget.schedule->next(since) - settings_->epoch;
  if (began > world().now) return false;
  poll_at(began + budget.duration);
  return true;
}

std::vector<NodePoolState> Karpenter::node_pool_states() {
  std::vector<NodePoolState> states(settings_->pools.size());
  std::vector<int> ready(states.size());
  std::vector<int> going(states.size());
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    if (spec_of(slot) == nullptr || slot.node == kNo<NodeId>) continue;
    const std::size_t index = *slot.machine.plan->pool->karpenter_pool;
    ++ready[index];
    going[index] += slot.is_going() ? 1 : 0;
    if (spec_of(slot)->policy != KarpenterPool::Policy::kBalanced) continue;
    states[index].price += slot.machine.plan->price;
    states[index].disruption += describe(slot, pods_to_move(slot.node)).disruption;
  }
  for (std::size_t index = 0; index < states.size(); ++index) {
    int& empty = states[index].may_remove_empty;
    int& underutilised = states[index].may_remove_underutilised;
    empty = underutilised =
        ready[index] - going[index] - settings_->pools[index].min_nodes.value_or(0);
    for (const KarpenterPool::Budget& budget : settings_->pools[index].budgets) {
      if (!holds_now(budget)) continue;
      const int nodes = budget.percent ? (budget.nodes * ready[index] + 99) / 100 : budget.nodes;
      if (budget.limits_empty) empty = std::min(empty, nodes - going[index]);
      if (budget.limits_underutilised)
        underutilised = std::min(underutilised, nodes - going[index]);
    }
  }
  return states;
}

Disruptable Karpenter::describe(const Fleet::NodeSlot& slot, std::span<const PodId> pods) const {
  Disruptable node{slot.machine.slot, slot.node, slot.machine.plan};
  for (const PodId pod : pods) {
    ++node.pods[world().cluster[pod].cls];
    node.disruption +=
        std::clamp(1 + std::ldexp(world().cluster.class_of(pod).priority, -25), 0.0, 10.0);
  }
  return node;
}

// A node that a pending pod is meant for is no candidate.
std::vector<Disruptable> Karpenter::candidates(const ClusterSnapshot& snapshot) {
  const std::vector<int> allowances = kube::allowances(world().cluster);
  const auto is_guarded = [&](PodId pod) {
    std::vector<int> allowed = allowances;
    return !budgets_allow({&pod, 1}, allowed);
  };
  std::vector<Disruptable> nodes;
  for (const Fleet::NodeSlot& slot : fleet().slots()) {
    const KarpenterPool* spec = spec_of(slot);
    if (spec == nullptr || slot.node == kNo<NodeId> || slot.is_going() ||
        spec->consolidate_after == kNever || !snapshot.guests_of(slot.node).empty()) {
      continue;
    }
    const std::vector<PodId> pods = pods_to_move(slot.node);
    if (!pods.empty() && spec->policy == KarpenterPool::Policy::kWhenEmpty) continue;
    Millis from =
        std::max(slot.ready_at, last_pod_event_.grown_to(slot.node)) + spec->consolidate_after;
    for (const PodId pod : pods) from = std::max(from, shielded_until(pod));
    if (from > world().now) {
      poll_at(from);
    } else if (std::ranges::none_of(pods, is_guarded)) {
      nodes.push_back(describe(slot, pods));
    }
  }
  return nodes;
}

// Of empty nodes, those that still are go. Any other move must stand as a whole.
void Karpenter::confirm(const Proposal& proposal, std::vector<Disruptable> candidates,
                        Consolidation& consolidation) {
  std::erase_if(candidates, [&](const Disruptable& each) {
    return each.pods.empty() != proposal.empty ||
           std::ranges::none_of(proposal.nodes,
                                [&](NodeRef ref) { return ref.slot == each.slot && exists(ref); });
  });
  if (!proposal.empty && candidates.size() < proposal.nodes.size()) return;
  const std::optional<Move> move = consolidation.move_for(candidates);
  if (!move || move->replacement.has_value() != proposal.replaces) return;
  if (!move->replacement) {
    for (const Disruptable& each : candidates) dismiss(each.slot);
  } else if (const std::optional<NodeSlotId> slot = launch(*move->replacement)) {
    for (const Disruptable& each : candidates) fleet().set_leaving(each.slot, true);
    handovers_.push_back({proposal.nodes, ref_to(*slot)});
  }
}

bool Karpenter::advance(const Handover& handover) {
  const bool comes = exists(handover.replacement) && !slot_at(handover.replacement.slot).is_going();
  if (comes && slot_at(handover.replacement.slot).state != Fleet::State::kReady) return false;
  for (const NodeRef node : handover.nodes) {
    if (!exists(node)) continue;
    if (comes) {
      dismiss(node.slot);
    } else {
      fleet().set_leaving(node.slot, false);
    }
  }
  return true;
}

}  // namespace muster
