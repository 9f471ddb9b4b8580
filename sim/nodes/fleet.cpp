#include "sim/nodes/fleet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace muster {

Fleet::Fleet(World& world)
    : world_(&world),
      families_(world.compiled->pool_names().size()),
      sizes_(world.compiled->pools().size()) {
  find_sources();
}

void Fleet::find_sources() {
  std::map<std::tuple<const Market*, std::string, std::string>, std::size_t> known;
  for (const PoolPlan& plan : world_->compiled->pools()) {
    const NodePool& pool = *plan.pool;
    std::optional<std::size_t>& index = source_index_.emplace_back();
    if (!pool.market || !pool.market->is_shared()) continue;
    const auto [entry, is_new] = known.try_emplace(
        {pool.market.get(), pool.label(kInstanceTypeLabel), pool.label(kZoneLabel)}, known.size());
    if (is_new) sources_.push_back({SpotCapacity(pool, world_->random)});
    index = entry->second;
    sources_[*index].capacity.allow_notice(pool.notice_period());
  }
}

Fleet::Source* Fleet::source_of(std::size_t pool) {
  return source_index_[pool] ? &sources_[*source_index_[pool]] : nullptr;
}

// A market that nobody draws on books no steps, and so may be behind.
bool Fleet::can_launch(std::size_t pool) {
  Source* source = source_of(pool);
  if (source == nullptr) return true;
  if (source->capacity.is_vacant() && source->waiting.empty())
    source->capacity.catch_up(world_->now);
  return source->capacity.admits();
}

// Launches for the seats that wait, tells nodes of the steps in view, and books the next step.
void Fleet::serve(Source& source) {
  SpotCapacity& capacity = source.capacity;
  while (!source.waiting.empty() && capacity.admits())
    boot(source.waiting.extract(source.waiting.begin()).value());
  if (capacity.is_vacant() && source.waiting.empty()) return;
  capacity.look_ahead(world_->now);
  for (const auto& [slot, time] : capacity.choose_victims()) doom(slot, time);
  if (source.step != kNo<EventQueue::Id> || capacity.next_change() == kNever) return;
  source.step = world_->events.schedule(capacity.next_change(), EventKind::kMarket,
                                        static_cast<std::uint32_t>(&source - sources_.data()));
}

void Fleet::step_market(std::size_t index) {
  Source& source = sources_[index];
  source.capacity.look_ahead(world_->now);
  for (const auto& [slot, time] : source.capacity.choose_victims()) doom(slot, time);
  source.capacity.step(world_->now);
  source.step = kNo<EventQueue::Id>;
  serve(source);
}

int Fleet::most_room(std::size_t pool) const {
  return source_index_[pool] ? sources_[*source_index_[pool]].capacity.most_room() : kAnyNumber;
}

NodeSlotId Fleet::take_slot(std::size_t pool) {
  const PoolPlan& plan = world_->compiled->pools()[pool];
  Family& family = families_[plan.name];
  if (family.retired.empty()) {
    if (std::ssize(slots_) >= limits::kNodes) {
      throw InputError(plan.pool->origin,
                       fmt::format("the cluster would have over {} nodes", limits::kNodes),
                       "give the pool a lower limit");
    }
    const auto stream = [&, number = ++family.slots](std::string_view source) {
      return world_->random.branch(source).branch(plan.pool->name).branch(number);
    };
    family.retired.insert(static_cast<NodeSlotId>(slots_.size()));
    slots_.push_back({.lifetimes = stream("lifetimes"), .luck = stream("luck")});
  }
  const NodeSlotId id = family.retired.extract(family.retired.begin()).value();
  NodeSlot& slot = slots_[id];
  slot.pool = pool;
  slot.machine = {.plan = &plan, .slot = id};
  slot.kind = world_->cluster.intern(plan.pool->kind);
  slot.state = State::kEmpty;
  ++sizes_[pool];
  return id;
}

void Fleet::give_up(NodeSlotId id) {
  NodeSlot& slot = slots_[id];
  slot.state = State::kRetired;
  --sizes_[slot.pool];
  families_[slot.machine.plan->name].retired.insert(id);
}

void Fleet::start() {
  for (std::size_t pool = 0; pool < sizes_.size(); ++pool) {
    const NodePool& spec = *world_->compiled->pools()[pool].pool;
    Source* source = source_of(pool);
    while (sizes_[pool] < spec.count) {
      const NodeSlotId id = take_slot(pool);
      if (source != nullptr && spec.is_spot() && !source->capacity.admits()) {
        source->waiting.insert(id);
        continue;
      }
      occupy(id);
      slots_[id].machine.original = true;
      make_ready(id);
    }
  }
  for (Source& source : sources_) serve(source);
}

void Fleet::occupy(NodeSlotId id) {
  NodeSlot& slot = slots_[id];
  const PoolPlan* plan = slot.machine.plan;
  slot.machine = {.plan = plan, .number = ++families_[plan->name].launched, .slot = id};
  slot.machine.launched = world_->now;
  slot.state = State::kBooting;
  if (Source* source = source_of(slot.pool)) source->capacity.join(id, slot.luck);
  ++revision_;
}

void Fleet::boot(NodeSlotId id) {
  occupy(id);
  NodeSlot& slot = slots_[id];
  world_->publish(event::NodeLaunched{slot.machine});
  slot.change = world_->events.schedule(world_->now + slot.machine.plan->pool->provision_delay,
                                        EventKind::kNodeReady, id);
}

void Fleet::launch(NodeSlotId id) {
  NodeSlot& slot = slots_[id];
  slot.change = kNo<EventQueue::Id>;
  const NodePool& pool = *slot.machine.plan->pool;
  Source* source = source_of(slot.pool);
  if (can_launch(slot.pool)) {
    boot(id);
  } else if (pool.max && sizes_[slot.pool] > pool.count) {
    give_up(id);
  } else {
    source->waiting.insert(id);
  }
  if (source != nullptr) serve(*source);
}

std::optional<NodeSlotId> Fleet::grow(std::size_t pool) {
  if (!can_launch(pool)) {
    world_->publish(event::LaunchRefused{world_->compiled->pools()[pool]});
    return std::nullopt;
  }
  const NodeSlotId id = take_slot(pool);
  launch(id);
  return id;
}

void Fleet::make_ready(NodeSlotId id) {
  NodeSlot& slot = slots_[id];
  const PoolPlan& plan = *slot.machine.plan;
  slot.state = State::kReady;
  slot.ready_at = world_->now;
  slot.change = kNo<EventQueue::Id>;
  slot.node = world_->cluster.add_node(
      slot.kind, plan.allocatable, slot.machine.original ? plan.undumped_daemons : plan.daemons);
  if (slot.is_going()) publish_kind(slot);
  world_->machines.grown_to(slot.node) = slot.machine;
  world_->publish(event::NodeReady{slot.machine});

  if (!plan.pool->loses_nodes()) return;
  const Market& market = *plan.pool->market;
  const Millis lifetime = std::clamp<Millis>(
      market.lifetime ? draw(*market.lifetime, slot.lifetimes) : kNever, 1, market.max_lifetime);
  if (lifetime != kNever) doom(id, world_->now + lifetime);
}

void Fleet::doom(NodeSlotId id, Millis time) {
  NodeSlot& slot = slots_[id];
  if (time >= slot.lost_at) return;
  slot.lost_at = time;
  if (Source* source = source_of(slot.pool)) source->capacity.set_end(id, time);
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
  publish_kind(slot);
  world_->publish(event::NodeNoticed{slot.machine});
}

void Fleet::set_leaving(NodeSlotId id, bool leaving) {
  slots_[id].leaving = leaving;
  publish_kind(slots_[id]);
}

void Fleet::edit(NodeSlotId id, const std::function<void(NodeKind&)>& change) {
  NodeSlot& slot = slots_[id];
  NodeKind kind = world_->cluster.nodes().kinds()[slot.kind];
  change(kind);
  slot.kind = world_->cluster.intern(kind);
  publish_kind(slot);
}

void Fleet::publish_kind(const NodeSlot& slot) {
  if (slot.state != State::kReady) return;
  NodeKind kind = world_->cluster.nodes().kinds()[slot.kind];
  kind.cordoned |= slot.is_going();
  world_->cluster.set_kind(slot.node, world_->cluster.intern(kind));
}

void Fleet::end_node(NodeSlotId id, bool interrupted) {
  NodeSlot& slot = slots_[id];
  for (EventQueue::Id* pending : {&slot.notice, &slot.change, &slot.loss})
    world_->events.cancel(*pending);
  const bool was_ready = slot.state == State::kReady;
  if (was_ready) world_->cluster.remove_node(std::exchange(slot.node, kNo<NodeId>));
  if (slot.has_node()) world_->publish(event::NodeLost{slot.machine, was_ready, interrupted});
  slot.state = State::kEmpty;
  slot.under_notice = slot.leaving = false;
  slot.lost_at = kNever;
  slot.kind = world_->cluster.intern(slot.machine.plan->pool->kind);
  ++revision_;
  if (Source* source = source_of(slot.pool)) {
    source->capacity.leave(id);
    source->waiting.erase(id);
  }
}

// A cloud's node group replaces what it loses, but Karpenter's nodes are in none.
void Fleet::lose(NodeSlotId id, Millis outage) {
  NodeSlot& slot = slots_[id];
  const NodePool& pool = *slot.machine.plan->pool;
  const bool replaced = sizes_[slot.pool] <= pool.count || !(slot.leaving || pool.karpenter_pool);
  end_node(id, true);
  if (!replaced) {
    give_up(id);
  } else if (outage == 0) {
    launch(id);
  } else if (outage != kNever) {
    slot.change = world_->events.schedule(world_->now + outage, EventKind::kNodeLaunch, id);
  }
  if (Source* source = source_of(slot.pool)) serve(*source);
}

void Fleet::retire(NodeSlotId id) {
  end_node(id, false);
  give_up(id);
  if (Source* source = source_of(slots_[id].pool)) serve(*source);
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

Cluster Fleet::at_full_strength() const {
  Cluster cluster = world_->cluster;
  const auto add = [&](const NodeSlot& slot) {
    cluster.add_node(slot.kind, slot.machine.plan->allocatable, slot.machine.plan->daemons);
  };
  for (const NodeSlot& slot : slots_) {
    if (slot.state == State::kReady && slot.under_notice) cluster.set_kind(slot.node, slot.kind);
    if (slot.change != kNo<EventQueue::Id>) add(slot);
  }
  for (const Source& source : sources_) {
    if (source.waiting.empty()) continue;
    for (const NodeSlotId slot : source.waiting | std::views::take(source.capacity.most_room()))
      add(slots_[slot]);
  }
  return cluster;
}

}  // namespace muster
