#include "sim/autoscaling/autoscaler.hpp"

#include <algorithm>

#include "scheduler/kube/placement/victims.hpp"
#include "sim/autoscaling/cluster_autoscaler/cluster_autoscaler.hpp"
#include "sim/autoscaling/karpenter/karpenter.hpp"

namespace muster {

Autoscaler::Autoscaler(RunState& world, Fleet& fleet, PodLossHandler& losses)
    : world_(&world),
      fleet_(&fleet),
      losses_(&losses),
      pool_fit_(*world.compiled),
      topology_rules_(*world.compiled) {}

void Autoscaler::review() {
  last_tried_pod_ = world_->cluster.pods_created();
  for (NodeDrain& each : std::exchange(drains_, {})) {
    if (!advance_drain(each)) drains_.push_back(each);
  }
  const std::uint64_t revision = world_->cluster.revision() + fleet_->revision();
  if (std::exchange(seen_revision_, revision) != revision) react();
}

void Autoscaler::wake() {
  wake_ = kNo<EventQueue::Id>;
  wake_time_ = kNever;
  ++wakes_;
  act();
}

void Autoscaler::wake_at(Millis time) {
  if (time >= wake_time_) return;
  world_->events.cancel(wake_);
  wake_time_ = time;
  wake_ = world_->events.schedule(time, EventKind::kAutoscale, 0);
}

Millis Autoscaler::next_tick(Millis phase, Millis period, Millis time) const {
  if (time == kNever) return kNever;
  return phase + (std::max(time, world_->now + 1) - phase + period - 1) / period * period;
}

// Karpenter does not count such a node against a NodePool's limits. A scenario's own pool has it
// until it has gone.
void Autoscaler::discount(NodeCounts& counts, NodeSlotId id, bool once_drained) const {
  const Fleet::NodeSlot& slot = slot_at(id);
  const std::optional<std::size_t>& spec = slot.machine.plan->pool->karpenter_pool;
  const auto stays = [&](PodId pod) { return protected_until(pod) == kNever; };
  if ((spec && !world_->scenario().autoscaling.karpenter.pools[*spec].min_nodes) ||
      (once_drained && slot.leaving &&
       (slot.node == kNo<NodeId> || std::ranges::none_of(pods_to_move(slot.node), stays))))
    --counts.sizes[slot.pool];
}

NodeCounts Autoscaler::node_counts(bool once_drained) const {
  NodeCounts counts;
  for (const Fleet::NodeSlot& slot : fleet_->slots()) {
    if (slot.state != Fleet::State::kRetired) ++counts.sizes[slot.pool];
    if (slot.has_node() && slot.is_terminating()) discount(counts, slot.machine.slot, once_drained);
  }
  return counts;
}

NodeCounts Autoscaler::best_case_node_counts() const {
  NodeCounts counts = node_counts(/*once_drained=*/true);
  counts.scarce = fleet_->max_launchable();
  return counts;
}

std::vector<std::size_t> Autoscaler::grow(Cluster& cluster, NodeCounts& node_counts) const {
  ClusterSnapshot snapshot(cluster, pool_fit_, topology_rules_);
  const Demand unplaced =
      without_room(unschedulable_pods(snapshot, pending_pod_filter()), snapshot);
  std::vector<std::size_t> added;
  for (const std::size_t pool : pools_to_grow(unplaced, snapshot, node_counts)) {
    if (node_counts.obtainable(pool) == 0) continue;
    if (node_counts.scarce.contains(pool)) {
      for (const std::size_t each : fleet_->pools_sharing_capacity_with(pool))
        --node_counts.scarce[each];
    }
    ++node_counts.sizes[pool];
    const PoolPlan& plan = world_->compiled->pools()[pool];
    cluster.add_node(cluster.intern(plan.pool->kind), plan.allocatable, plan.daemons);
    added.push_back(pool);
  }
  return added;
}

ClusterSnapshot Autoscaler::take_snapshot(Demand& unschedulable,
                                          std::optional<std::uint64_t> newest_pod) const {
  ClusterSnapshot snapshot(world_->cluster, pool_fit_, topology_rules_);
  unschedulable = unschedulable_pods(
      snapshot, {newest_pod.value_or(last_tried_pod_), pending_pod_filter().least_priority});
  for (const NodeSlotId slot : booting_slots()) snapshot.add_upcoming_node(slot_at(slot).pool);
  return snapshot;
}

std::vector<NodeSlotId> Autoscaler::booting_slots() const {
  std::vector<NodeSlotId> booting;
  for (const Fleet::NodeSlot& slot : fleet_->slots()) {
    if (slot.state == Fleet::State::kBooting && !slot.is_terminating())
      booting.push_back(slot.machine.slot);
  }
  return booting;
}

std::vector<PodId> Autoscaler::pods_to_move(NodeId node) const {
  return losses_->evictable_on(node);
}

bool Autoscaler::budgets_allow(std::span<const PodId> pods, std::vector<int>& allowed) const {
  if (allowed.empty()) return true;
  std::vector<int> left = allowed;
  for (const PodId pod : pods) {
    for (const std::size_t budget : world_->cluster.class_of(pod).budgets) {
      if (--left[budget] < 0) return false;
    }
  }
  allowed = std::move(left);
  return true;
}

void Autoscaler::drain_and_remove(NodeSlotId slot, DrainTiming timing) {
  fleet_->set_leaving(slot, true);
  NodeDrain drain{ref_to(slot), world_->now, timing};
  if (!advance_drain(drain)) drains_.push_back(drain);
}

bool Autoscaler::take_notice(NodeSlotId slot) {
  const std::optional<DrainTiming> timing = drain_at_notice(slot);
  if (!timing) return false;
  NodeDrain drain{ref_to(slot), world_->now, *timing};
  if (!advance_drain(drain)) drains_.push_back(drain);
  return true;
}

bool Autoscaler::has_come(Millis time) {
  if (time > world_->now) wake_at(time);
  return time <= world_->now;
}

void Autoscaler::evict_unprotected(NodeDrain& drain, PodEnding cause) {
  const Millis deadline =
      drain.timing.deadline == kNever ? kNever : drain.began + drain.timing.deadline;
  const std::vector<PodId> pods = pods_to_move(fleet_->node_in(drain.node.slot));
  drain.had_pods |= !pods.empty();
  std::vector<int> allowed;
  std::vector<PodId> evicted;
  for (const PodId pod : pods) {
    if (ends_with_its_node(pod) || !has_come(std::min(protected_until(pod), deadline))) continue;
    // The Eviction API checks the budgets only for a pod that has started.
    if (world_->cluster[pod].phase == PodPhase::kRunning &&
        !world_->cluster.class_of(pod).budgets.empty()) {
      if (allowed.empty()) allowed = kube::disruptions_allowed(world_->cluster);
      if (!budgets_allow({&pod, 1}, allowed) && !has_come(deadline)) continue;
    }
    evicted.push_back(pod);
  }
  losses_->evict(evicted, cause,
                 cause == PodEnding::kInterrupted ? fleet_->notice_left(drain.node.slot) : kNever);
}

bool Autoscaler::advance_drain(NodeDrain& drain) {
  if (!exists(drain.node)) return true;
  const NodeSlotId slot = drain.node.slot;
  const bool is_interrupted = slot_at(slot).under_notice && drain_at_notice(slot);
  const PodEnding cause = is_interrupted ? PodEnding::kInterrupted : PodEnding::kConsolidated;
  const DrainTiming& timing = drain.timing;
  const Millis evicts_from = drain.began + timing.delay;
  if (!has_come(evicts_from)) return false;
  if (const NodeId node = fleet_->node_in(slot); node != kNo<NodeId>) {
    evict_unprotected(drain, cause);
    const auto stays = [&](PodId pod) {
      return world_->job_of(pod).is_daemon() || ends_with_its_node(pod);
    };
    if (!std::ranges::all_of(world_->cluster.pods_on(node), stays)) return false;
    // An evicted pod is never gone at the first check.
    const Millis waited = world_->now - evicts_from;
    const Millis polls =
        drain.had_pods ? std::max<Millis>(1, (waited + timing.poll_period - 1) / timing.poll_period)
                       : 0;
    if (!has_come(evicts_from + std::max(timing.least, polls * timing.poll_period))) return false;
    losses_->remove_all_on(node, cause);
  }
  if (is_interrupted) {
    fleet_->terminate_under_notice(slot);
  } else {
    fleet_->retire(slot);
  }
  return true;
}

std::unique_ptr<Autoscaler> make_autoscaler(RunState& world, Fleet& fleet, PodLossHandler& losses) {
  switch (world.scenario().autoscaling.kind) {
    case Autoscaling::Kind::kClusterAutoscaler:
      return std::make_unique<ClusterAutoscaler>(world, fleet, losses);
    case Autoscaling::Kind::kKarpenter:
      return std::make_unique<Karpenter>(world, fleet, losses);
    case Autoscaling::Kind::kNone:
      break;
  }
  return nullptr;
}

}  // namespace muster
