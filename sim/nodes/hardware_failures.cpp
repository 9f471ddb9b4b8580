#include "sim/nodes/hardware_failures.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace muster {

void HardwareFailures::start() {
  const std::vector<NodePool>& pools = world_->scenario().pools;
  if (std::ranges::none_of(pools, [](const NodePool& pool) { return pool.failures != nullptr; }))
    return;
  world_->observers.push_back(this);
  find_domains();
  for (std::size_t index = 0; index < domains_.size(); ++index) schedule_domain_fault(index, 0);
}

// The first pool that gives a domain faults decides their rate. They take the nodes of every pool.
void HardwareFailures::find_domains() {
  const std::vector<NodePool>& pools = world_->scenario().pools;
  std::map<std::string, std::map<std::string, std::size_t>> by_label_and_value;
  for (const NodePool& pool : pools) {
    if (!pool.failures) continue;
    for (const DomainFailures& rule : pool.failures->domains) {
      const std::string value = pool.label(rule.label);
      if (value.empty() || !by_label_and_value[rule.label].emplace(value, domains_.size()).second)
        continue;
      domains_.push_back({&rule, pool.failures->detection, value,
                          world_->random.branch("domain faults").branch(rule.label).branch(value)});
    }
  }
  for (const auto& [label, by_value] : by_label_and_value) {
    for (std::size_t pool = 0; pool < pools.size(); ++pool) {
      if (const auto found = by_value.find(pools[pool].label(label)); found != by_value.end())
        domains_[found->second].pools.push_back(pool);
    }
  }
}

void HardwareFailures::schedule_domain_fault(std::size_t index, Millis after) {
  const Domain& domain = domains_[index];
  world_->events.schedule(next_fault(domain.draws, domain.rule->mtbf, after),
                          EventKind::kDomainFault, static_cast<std::uint32_t>(index));
}

// A Node object keeps its faults if others are added to the dump or taken out of it.
RandomStream HardwareFailures::draws_of(NodeSlotId id) const {
  const Fleet::NodeSlot& slot = fleet_->slots()[id];
  const std::string& name = slot.machine.plan->pool->kind.name;
  return name.empty() ? slot.fault_draws : world_->random.branch("node faults").branch(name);
}

void HardwareFailures::observe(Millis now, const Event& event) {
  if (const auto* ready = std::get_if<event::NodeReady>(&event)) {
    health_.resize(fleet_->slots().size());
    const NodeSlotId slot = ready->node.slot;
    const FailureModel* model = ready->node.plan->pool->failures.get();
    if (model == nullptr || model->mtbf == kNever) return;
    health_[slot].next_fault = world_->events.schedule(next_fault(draws_of(slot), model->mtbf, now),
                                                       EventKind::kNodeFault, slot);
  } else if (const auto* lost = std::get_if<event::NodeLost>(&event);
             lost != nullptr && lost->was_ready) {
    NodeHealth& health = health_[lost->node.slot];
    world_->events.cancel(health.next_fault);
    world_->undetected_failures.erase(health.undetected);
    health = {};
  }
}

HardwareFailures::Outage HardwareFailures::outage_from_now(Millis detection,
                                                           const Distribution& repair,
                                                           RandomStream draws) const {
  RandomStream stream = draws.branch("repair").branch(static_cast<std::uint64_t>(world_->now));
  return {world_->now + detection, world_->now + detection + draw(repair, stream)};
}

void HardwareFailures::fail_node(NodeSlotId slot) {
  const FailureModel& model = *fleet_->slots()[slot].machine.plan->pool->failures;
  fail(slot,
       outage_from_now(model.detection, model.repair.value_or(FixedDuration()), draws_of(slot)),
       "");
}

void HardwareFailures::fail_domain(std::size_t index) {
  const Domain& domain = domains_[index];
  const Outage outage = outage_from_now(domain.detection, domain.rule->repair, domain.draws);
  for (const std::size_t pool : domain.pools) fleet_->hold_back_new_nodes(pool, outage.ends_at);
  for (const Fleet::NodeSlot& slot : fleet_->slots()) {
    if (!std::ranges::binary_search(domain.pools, slot.pool)) continue;
    if (slot.state == Fleet::State::kReady) fail(slot.machine.slot, outage, domain.value);
  }
  schedule_domain_fault(index, outage.ends_at);
}

void HardwareFailures::fail(NodeSlotId slot, Outage outage, std::string_view domain) {
  NodeHealth& health = health_[slot];
  if (health.undetected != kNo<NodeId>) return;
  world_->events.cancel(health.next_fault);
  health.undetected = fleet_->node_in(slot);
  health.outage = outage;
  world_->publish(event::NodeFailed{fleet_->slots()[slot].machine, domain});
  std::vector<NodeSlotId>& together = undetected_[outage.detected_at];
  if (together.empty()) world_->events.schedule(outage.detected_at, EventKind::kFaultDetected, 0);
  together.push_back(slot);
  if (outage.detected_at == world_->now) return;
  world_->undetected_failures.insert(health.undetected);
  attempts_->node_failed(health.undetected);
}

// The nodes of one fault lose their pods together, so that a job meets the fault only once.
void HardwareFailures::detect_faults() {
  std::set<NodeSlotId> slots;
  std::vector<NodeId> nodes;
  const auto due = undetected_.extract(world_->now);
  for (const NodeSlotId slot : due.mapped()) {
    if (health_[slot].outage.detected_at == world_->now && slots.insert(slot).second)
      nodes.push_back(health_[slot].undetected);
  }
  losses_->remove_all_on(nodes, PodEnding::kNodeFailed);
  for (const NodeSlotId slot : slots)
    fleet_->take_out_of_service(slot, health_[slot].outage.ends_at);
}

}  // namespace muster
