#include "sim/nodes/fleet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace muster {

Fleet::Fleet(RunState& world)
    : world_(&world),
      name_groups_(world.compiled->pool_names().size()),
      sizes_(world.compiled->pools().size()),
      down_until_(sizes_.size()) {
  find_markets();
}

void Fleet::find_markets() {
  std::map<std::tuple<const Market*, std::string, std::string>, std::size_t> known;
  for (const PoolPlan& plan : world_->compiled->pools()) {
    const NodePool& pool = *plan.pool;
    std::optional<std::size_t>& index = market_index_.emplace_back();
    if (!pool.market || !pool.market->is_shared()) continue;
    const Market::Scope scope =
        pool.market->limits_nodes() ? pool.market->capacity_scope : pool.market->shortage_scope;
    const auto [entry, is_new] = known.try_emplace(
        {pool.market.get(), scope == Market::Scope::kType ? pool.label(kInstanceTypeLabel) : "",
         scope == Market::Scope::kRegion ? "" : pool.label(kZoneLabel)},
        known.size());
    if (is_new) markets_.push_back({SpotCapacity(pool, world_->random)});
    index = entry->second;
    markets_[entry->second].capacity.allow_notice(pool.notice_period());
    markets_[entry->second].pools.push_back(market_index_.size() - 1);
  }
}

Fleet::SharedMarket* Fleet::market_of(std::size_t pool) {
  return market_index_[pool] ? &markets_[*market_index_[pool]] : nullptr;
}

// A market with no nodes and no waiting slots schedules no steps, so it may have to catch up.
bool Fleet::can_launch(std::size_t pool) {
  SharedMarket* market = market_of(pool);
  if (market == nullptr) return true;
  if (market->capacity.is_unused() && market->waiting.empty())
    market->capacity.catch_up(world_->now);
  return has_capacity(*market);
}

// Karpenter terminates a node at its notice and asks again at once. What that frees is already
// being taken back.
bool Fleet::has_capacity(SharedMarket& market) {
  if (!market.capacity.has_capacity()) return false;
  if (world_->scenario().autoscaling.kind != Autoscaling::Kind::kKarpenter) return true;
  market.capacity.look_ahead(world_->now);
  return !market.capacity.is_running_out();
}

// Launches nodes for the waiting slots, schedules the losses that upcoming steps cause, and
// schedules the market's next step.
void Fleet::reconcile(SharedMarket& market) {
  SpotCapacity& capacity = market.capacity;
  while (!market.waiting.empty() && has_capacity(market))
    boot(market.waiting.extract(market.waiting.begin()).value());
  if (capacity.is_unused() && market.waiting.empty()) return;
  capacity.look_ahead(world_->now);
  for (const auto& [slot, time] : capacity.choose_victims()) schedule_loss(slot, time);
  if (market.step != kNo<EventQueue::Id> || capacity.next_change() == kNever) return;
  market.step = world_->events.schedule(capacity.next_change(), EventKind::kMarket,
                                        static_cast<std::uint32_t>(&market - markets_.data()));
}

void Fleet::step_market(std::size_t index) {
  SharedMarket& market = markets_[index];
  market.capacity.look_ahead(world_->now);
  for (const auto& [slot, time] : market.capacity.choose_victims()) schedule_loss(slot, time);
  market.capacity.step(world_->now);
  market.step = kNo<EventQueue::Id>;
  reconcile(market);
}

std::map<std::size_t, int> Fleet::max_launchable() const {
  std::map<std::size_t, int> most;
  for (const SharedMarket& market : markets_) {
    const int nodes = market.capacity.max_launchable();
    if (nodes > limits::kNodes) continue;
    for (const std::size_t pool : market.pools) most[pool] = nodes;
  }
  return most;
}

std::span<const std::size_t> Fleet::pools_sharing_capacity_with(std::size_t pool) const {
  const std::optional<std::size_t>& index = market_index_[pool];
  return index ? markets_[*index].pools : std::span<const std::size_t>();
}

Millis Fleet::notice_left(NodeSlotId id) const {
  const NodePool& pool = *slots_[id].machine.plan->pool;
  const Millis kept = notice_kept_for_system_pods(pool.spot_provider(), pool.notice_period());
  return std::max<Millis>(1, slots_[id].lost_at - world_->now - kept);
}

NodeSlotId Fleet::take_slot(std::size_t pool) {
  const PoolPlan& plan = world_->compiled->pools()[pool];
  NameGroup& name_group = name_groups_[plan.name];
  if (name_group.retired.empty()) {
    if (std::ssize(slots_) >= limits::kNodes) {
      throw InputError(plan.pool->origin,
                       fmt::format("the cluster would have over {} nodes", limits::kNodes),
                       "give the pool a lower limit");
    }
    const auto stream = [&, number = ++name_group.slots](std::string_view purpose) {
      return world_->random.branch(purpose).branch(plan.pool->name).branch(number);
    };
    name_group.retired.insert(static_cast<NodeSlotId>(slots_.size()));
    slots_.push_back({.lifetimes = stream("lifetimes"),
                      .reclaim_draws = stream("luck"),
                      .fault_draws = stream("faults")});
  }
  const NodeSlotId id = name_group.retired.extract(name_group.retired.begin()).value();
  NodeSlot& slot = slots_[id];
  slot.pool = pool;
  slot.machine = {.plan = &plan, .slot = id};
  slot.kind = world_->cluster.intern(plan.pool->kind);
  slot.state = State::kEmpty;
  ++sizes_[pool];
  return id;
}

void Fleet::release_slot(NodeSlotId id) {
  NodeSlot& slot = slots_[id];
  slot.state = State::kRetired;
  --sizes_[slot.pool];
  name_groups_[slot.machine.plan->name].retired.insert(id);
}

void Fleet::start() {
  for (std::size_t pool = 0; pool < sizes_.size(); ++pool) {
    const NodePool& spec = *world_->compiled->pools()[pool].pool;
    SharedMarket* market = market_of(pool);
    while (sizes_[pool] < spec.count) {
      const NodeSlotId id = take_slot(pool);
      if (market != nullptr && spec.is_spot() && !market->capacity.has_capacity()) {
        market->waiting.insert(id);
        continue;
      }
      create_machine(id);
      slots_[id].machine.original = true;
      make_ready(id);
    }
  }
  for (SharedMarket& market : markets_) reconcile(market);
}

void Fleet::create_machine(NodeSlotId id) {
  NodeSlot& slot = slots_[id];
  const PoolPlan* plan = slot.machine.plan;
  slot.machine = {.plan = plan, .number = ++name_groups_[plan->name].launched, .slot = id};
  slot.machine.launched = world_->now;
  slot.state = State::kBooting;
  if (SharedMarket* market = market_of(slot.pool)) market->capacity.join(id, slot.reclaim_draws);
  ++revision_;
}

void Fleet::boot(NodeSlotId id) {
  create_machine(id);
  NodeSlot& slot = slots_[id];
  world_->publish(event::NodeLaunched{slot.machine});
  if (!registers_late(id)) world_->cluster.register_node(slot.machine.plan->allocatable);
  slot.change = world_->events.schedule(world_->now + slot.machine.plan->pool->provision_delay,
                                        EventKind::kNodeReady, id);
}

void Fleet::launch(NodeSlotId id) {
  NodeSlot& slot = slots_[id];
  slot.change = kNo<EventQueue::Id>;
  const NodePool& pool = *slot.machine.plan->pool;
  SharedMarket* market = market_of(slot.pool);
  if (can_launch(slot.pool)) {
    boot(id);
  } else if (pool.max && sizes_[slot.pool] > pool.count) {
    release_slot(id);
  } else {
    market->waiting.insert(id);
  }
  if (market != nullptr) reconcile(*market);
}

std::optional<NodeSlotId> Fleet::grow(std::size_t pool) {
  if (is_down(pool) || !can_launch(pool)) {
    world_->publish(event::LaunchRefused{world_->compiled->pools()[pool]});
    return std::nullopt;
  }
  const NodeSlotId id = take_slot(pool);
  launch(id);
  return id;
}

bool Fleet::awaits_its_domain(NodeSlotId id, EventKind retry) {
  NodeSlot& slot = slots_[id];
  if (!is_down(slot.pool)) return false;
  slot.change = world_->events.schedule(down_until_[slot.pool], retry, id);
  return true;
}

void Fleet::add_to_cluster(NodeSlot& slot, const std::vector<ClassId>& daemons) {
  slot.state = State::kReady;
  slot.ready_at = world_->now;
  slot.change = kNo<EventQueue::Id>;
  slot.node = world_->cluster.add_node(slot.kind, slot.machine.plan->allocatable, daemons);
  if (slot.is_terminating()) update_node_kind(slot);
  world_->machines.grown_to(slot.node) = slot.machine;
}

void Fleet::make_ready(NodeSlotId id) {
  if (awaits_its_domain(id, EventKind::kNodeReady)) return;
  NodeSlot& slot = slots_[id];
  const PoolPlan& plan = *slot.machine.plan;
  add_to_cluster(slot, slot.machine.original ? plan.undumped_daemons : plan.daemons);
  world_->publish(event::NodeReady{slot.machine});

  if (!plan.pool->loses_nodes()) return;
  const Market& market = *plan.pool->market;
  const Millis lifetime = std::clamp<Millis>(
      market.lifetime ? draw(*market.lifetime, slot.lifetimes) : kNever, 1, market.max_lifetime);
  if (lifetime != kNever) schedule_loss(id, world_->now + lifetime);
}

void Fleet::take_out_of_service(NodeSlotId id, Millis repaired_at) {
  NodeSlot& slot = slots_[id];
  if (!slot.machine.plan->pool->repairs_nodes_at(sizes_[slot.pool])) {
    replace_lost(id, 0, Ending::kFailed);
    return;
  }
  world_->cluster.remove_node(std::exchange(slot.node, kNo<NodeId>));
  slot.state = State::kUnderRepair;
  slot.soft_tainted = false;
  slot.change = world_->events.schedule(repaired_at, EventKind::kNodeRepaired, id);
  ++revision_;
  world_->publish(event::NodeLost{.node = slot.machine,
                                  .was_ready = true,
                                  .interrupted = false,
                                  .reclaimed = false,
                                  .failed = true,
                                  .under_repair = true});
}

void Fleet::finish_repair(NodeSlotId id) {
  if (awaits_its_domain(id, EventKind::kNodeRepaired)) return;
  NodeSlot& slot = slots_[id];
  add_to_cluster(slot, slot.machine.plan->daemons);
  ++revision_;
  world_->publish(event::NodeReady{slot.machine, /*repaired=*/true});
}

void Fleet::schedule_loss(NodeSlotId id, Millis time) {
  NodeSlot& slot = slots_[id];
  if (time >= slot.lost_at) return;
  slot.lost_at = time;
  if (SharedMarket* market = market_of(slot.pool)) market->capacity.set_end(id, time);
  EventQueue& events = world_->events;
  events.cancel(slot.notice);
  events.cancel(slot.loss);
  const Millis noticed = std::max(world_->now, time - slot.machine.plan->pool->notice_period());
  if (noticed < time) slot.notice = events.schedule(noticed, EventKind::kNodeNotice, id);
  slot.loss = events.schedule(time, EventKind::kNodeLoss, id);
}

void Fleet::give_notice(NodeSlotId id) {
  NodeSlot& slot = slots_[id];
  slot.notice = kNo<EventQueue::Id>;
  if (std::exchange(slot.under_notice, true)) return;
  ++revision_;
  update_node_kind(slot);
  world_->publish(event::NodeNoticed{slot.machine});
}

void Fleet::set_leaving(NodeSlotId id, bool leaving) {
  slots_[id].leaving = leaving;
  update_node_kind(slots_[id]);
}

void Fleet::set_soft_tainted(NodeSlotId id, bool tainted) {
  slots_[id].soft_tainted = tainted;
  update_node_kind(slots_[id]);
}

std::vector<NodeSlotId> Fleet::add_due_nodes_tainted() {
  std::vector<NodeSlotId> due;
  for (NodeSlot& slot : slots_) {
    if (slot.state != State::kBooting ||
        slot.machine.launched + slot.machine.plan->pool->provision_delay != world_->now)
      continue;
    world_->events.cancel(slot.change);
    make_ready(slot.machine.slot);
    slot.not_ready_tainted = true;
    update_node_kind(slot);
    due.push_back(slot.machine.slot);
  }
  return due;
}

void Fleet::lift_not_ready_taint(NodeSlotId id) {
  slots_[id].not_ready_tainted = false;
  update_node_kind(slots_[id]);
}

void Fleet::edit(NodeSlotId id, const std::function<void(NodeKind&)>& change) {
  NodeSlot& slot = slots_[id];
  NodeKind kind = world_->cluster.nodes().kinds()[slot.kind];
  change(kind);
  slot.kind = world_->cluster.intern(kind);
  update_node_kind(slot);
}

void Fleet::update_node_kind(const NodeSlot& slot) {
  if (slot.state != State::kReady) return;
  NodeKind kind = world_->cluster.nodes().kinds()[slot.kind];
  kind.cordoned |= slot.is_terminating();
  if (slot.not_ready_tainted)
    kind.taints.push_back({"node.kubernetes.io/not-ready", "", TaintEffect::kNoSchedule});
  if (slot.soft_tainted)
    kind.taints.push_back(
        {"DeletionCandidateOfClusterAutoscaler", "", TaintEffect::kPreferNoSchedule});
  world_->cluster.set_kind(slot.node, world_->cluster.intern(kind));
}

void Fleet::end_node(NodeSlotId id, Ending ending) {
  NodeSlot& slot = slots_[id];
  for (EventQueue::Id* pending : {&slot.notice, &slot.change, &slot.loss})
    world_->events.cancel(*pending);
  const bool was_ready = slot.state == State::kReady;
  if (was_ready) world_->cluster.remove_node(std::exchange(slot.node, kNo<NodeId>));
  if (slot.has_node()) {
    const bool reclaimed = ending == Ending::kReclaimed;
    world_->publish(event::NodeLost{slot.machine, was_ready,
                                    reclaimed || ending == Ending::kInterrupted, reclaimed,
                                    ending == Ending::kFailed});
  }
  slot.state = State::kEmpty;
  slot.under_notice = slot.leaving = slot.soft_tainted = false;
  slot.lost_at = kNever;
  slot.kind = world_->cluster.intern(slot.machine.plan->pool->kind);
  ++revision_;
  if (SharedMarket* market = market_of(slot.pool)) {
    market->capacity.leave(id);
    market->waiting.erase(id);
  }
}

void Fleet::lose(NodeSlotId id, Millis outage) { replace_lost(id, outage, Ending::kReclaimed); }

// The slot's next node may meet the same batch, and must not share this one's draw.
void Fleet::terminate_under_notice(NodeSlotId id) {
  slots_[id].reclaim_draws = slots_[id].reclaim_draws.branch("next node");
  replace_lost(id, 0, Ending::kInterrupted);
}

// A cloud's node group replaces a lost node, but Karpenter's nodes belong to no node group.
void Fleet::replace_lost(NodeSlotId id, Millis outage, Ending ending) {
  NodeSlot& slot = slots_[id];
  const NodePool& pool = *slot.machine.plan->pool;
  const bool replaced = sizes_[slot.pool] <= pool.count ||
                        !(slot.leaving || pool.karpenter_pool || (pool.max && is_down(slot.pool)));
  end_node(id, ending);
  if (!replaced) {
    release_slot(id);
  } else if (outage == 0) {
    launch(id);
  } else if (outage != kNever) {
    slot.change = world_->events.schedule(world_->now + outage, EventKind::kNodeLaunch, id);
  }
  if (SharedMarket* market = market_of(slot.pool)) reconcile(*market);
}

void Fleet::retire(NodeSlotId id) {
  end_node(id, Ending::kRemoved);
  release_slot(id);
  if (SharedMarket* market = market_of(slots_[id].pool)) reconcile(*market);
}

std::vector<NodeSlotId> Fleet::slots_matching(const NodeMatch& match) const {
  std::vector<NodeSlotId> found;
  for (NodeSlotId id = 0; id < slots_.size(); ++id) {
    const NodeSlot& slot = slots_[id];
    const NodePool& pool = *slot.machine.plan->pool;
    if (slot.state != State::kRetired && glob_matches(match.pool, pool.name) &&
        glob_matches(match.name, slot.machine.name()) &&
        has_labels(pool.kind.labels, match.labels)) {
      found.push_back(id);
    }
  }
  return found;
}

Cluster Fleet::with_all_nodes_ready() const {
  Cluster cluster = world_->cluster;
  const auto add = [&](const NodeSlot& slot) {
    cluster.add_node(slot.kind, slot.machine.plan->allocatable, slot.machine.plan->daemons);
  };
  for (const NodeSlot& slot : slots_) {
    if (slot.state == State::kReady && slot.under_notice) cluster.set_kind(slot.node, slot.kind);
    if (slot.change != kNo<EventQueue::Id>) add(slot);
  }
  for (const SharedMarket& market : markets_) {
    if (market.waiting.empty()) continue;
    for (const NodeSlotId slot :
         market.waiting | std::views::take(market.capacity.max_launchable()))
      add(slots_[slot]);
  }
  return cluster;
}

}  // namespace muster
