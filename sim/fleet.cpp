#include "sim/fleet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "models/limits.hpp"
#include "models/text.hpp"

namespace muster {

Fleet::Fleet(World& world)
    : world_(&world),
      families_(world.blueprint->pool_names().size()),
      sizes_(world.blueprint->pools().size()) {
  find_sources();
}

void Fleet::find_sources() {
  std::map<std::tuple<const Market*, std::string, std::string>, std::size_t> known;
  for (const PoolPlan& plan : world_->blueprint->pools()) {
    const NodePool& pool = *plan.pool;
    std::optional<std::size_t>& index = source_index_.emplace_back();
    if (!pool.market || !pool.market->is_shared()) continue;
    const auto [entry, is_new] = known.try_emplace(
        {pool.market.get(), pool.label(kInstanceTypeLabel), pool.label(kZoneLabel)}, known.size());
    if (is_new) sources_.push_back({Stock(pool, world_->random)});
    index = entry->second;
    sources_[*index].stock.allow_notice(pool.notice_period());
  }
}

Fleet::Source* Fleet::source_of(std::size_t pool) {
  return source_index_[pool] ? &sources_[*source_index_[pool]] : nullptr;
}

// A market that nobody draws on books no steps, and so may be behind.
bool Fleet::can_launch(std::size_t pool) {
  Source* source = source_of(pool);
  if (source == nullptr) return true;
  if (source->stock.is_vacant() && source->waiting.empty()) source->stock.catch_up(world_->now);
  return source->stock.admits();
}

// Launches for the seats that wait, tells nodes of the steps in view, and books the next step.
void Fleet::serve(Source& source) {
  Stock& stock = source.stock;
  while (!source.waiting.empty() && stock.admits())
    boot(source.waiting.extract(source.waiting.begin()).value());
  if (stock.is_vacant() && source.waiting.empty()) return;
  stock.look_ahead(world_->now);
  for (const auto& [seat, time] : stock.choose_victims()) doom(seat, time);
  if (source.step != kNo<Agenda::Ticket> || stock.next_change() == kNever) return;
  source.step = world_->agenda.book(stock.next_change(), Due::kMarket,
                                    static_cast<std::uint32_t>(&source - sources_.data()));
}

void Fleet::step_market(std::size_t index) {
  Source& source = sources_[index];
  source.stock.look_ahead(world_->now);
  for (const auto& [seat, time] : source.stock.choose_victims()) doom(seat, time);
  source.stock.step(world_->now);
  source.step = kNo<Agenda::Ticket>;
  serve(source);
}

int Fleet::most_room(std::size_t pool) const {
  return source_index_[pool] ? sources_[*source_index_[pool]].stock.most_room() : kAnyNumber;
}

SeatId Fleet::take_seat(std::size_t pool) {
  const PoolPlan& plan = world_->blueprint->pools()[pool];
  Family& family = families_[plan.name];
  if (family.retired.empty()) {
    if (std::ssize(seats_) >= limits::kNodes) {
      throw InputError(plan.pool->origin,
                       fmt::format("the cluster would have over {} nodes", limits::kNodes),
                       "give the pool a lower limit");
    }
    const auto stream = [&, number = ++family.seats](std::string_view source) {
      return world_->random.branch(source).branch(plan.pool->name).branch(number);
    };
    family.retired.insert(static_cast<SeatId>(seats_.size()));
    seats_.push_back({.lifetimes = stream("lifetimes"), .luck = stream("luck")});
  }
  const SeatId id = family.retired.extract(family.retired.begin()).value();
  Seat& seat = seats_[id];
  seat.pool = pool;
  seat.machine = {.plan = &plan, .seat = id};
  seat.kind = world_->cluster.intern(plan.pool->kind);
  seat.state = State::kEmpty;
  ++sizes_[pool];
  return id;
}

void Fleet::give_up(SeatId id) {
  Seat& seat = seats_[id];
  seat.state = State::kRetired;
  --sizes_[seat.pool];
  families_[seat.machine.plan->name].retired.insert(id);
}

void Fleet::start() {
  for (std::size_t pool = 0; pool < sizes_.size(); ++pool) {
    const NodePool& spec = *world_->blueprint->pools()[pool].pool;
    Source* source = source_of(pool);
    while (sizes_[pool] < spec.count) {
      const SeatId id = take_seat(pool);
      if (source != nullptr && spec.is_spot() && !source->stock.admits()) {
        source->waiting.insert(id);
        continue;
      }
      occupy(id);
      seats_[id].machine.original = true;
      make_ready(id);
    }
  }
  for (Source& source : sources_) serve(source);
}

void Fleet::occupy(SeatId id) {
  Seat& seat = seats_[id];
  const PoolPlan* plan = seat.machine.plan;
  seat.machine = {.plan = plan, .number = ++families_[plan->name].launched, .seat = id};
  seat.machine.launched = world_->now;
  seat.state = State::kBooting;
  if (Source* source = source_of(seat.pool)) source->stock.join(id, seat.luck);
  ++revision_;
}

void Fleet::boot(SeatId id) {
  occupy(id);
  Seat& seat = seats_[id];
  world_->publish(event::NodeLaunched{seat.machine});
  seat.change = world_->agenda.book(world_->now + seat.machine.plan->pool->provision_delay,
                                    Due::kNodeReady, id);
}

void Fleet::launch(SeatId id) {
  Seat& seat = seats_[id];
  seat.change = kNo<Agenda::Ticket>;
  const NodePool& pool = *seat.machine.plan->pool;
  Source* source = source_of(seat.pool);
  if (can_launch(seat.pool)) {
    boot(id);
  } else if (pool.max && sizes_[seat.pool] > pool.count) {
    give_up(id);
  } else {
    source->waiting.insert(id);
  }
  if (source != nullptr) serve(*source);
}

std::optional<SeatId> Fleet::grow(std::size_t pool) {
  if (!can_launch(pool)) {
    world_->publish(event::LaunchRefused{world_->blueprint->pools()[pool]});
    return std::nullopt;
  }
  const SeatId id = take_seat(pool);
  launch(id);
  return id;
}

void Fleet::make_ready(SeatId id) {
  Seat& seat = seats_[id];
  const PoolPlan& plan = *seat.machine.plan;
  seat.state = State::kReady;
  seat.ready_at = world_->now;
  seat.change = kNo<Agenda::Ticket>;
  seat.node = world_->cluster.add_node(
      seat.kind, plan.allocatable, seat.machine.original ? plan.undumped_daemons : plan.daemons);
  if (seat.is_going()) publish_kind(seat);
  world_->machines.grown_to(seat.node) = seat.machine;
  world_->publish(event::NodeReady{seat.machine});

  if (!plan.pool->loses_nodes()) return;
  const Market& market = *plan.pool->market;
  const Millis lifetime = std::clamp<Millis>(
      market.lifetime ? draw(*market.lifetime, seat.lifetimes) : kNever, 1, market.max_lifetime);
  if (lifetime != kNever) doom(id, world_->now + lifetime);
}

void Fleet::doom(SeatId id, Millis time) {
  Seat& seat = seats_[id];
  if (time >= seat.lost_at) return;
  seat.lost_at = time;
  if (Source* source = source_of(seat.pool)) source->stock.set_end(id, time);
  Agenda& agenda = world_->agenda;
  agenda.cancel(seat.notice);
  agenda.cancel(seat.loss);
  const Millis noticed = std::max(world_->now, time - seat.machine.plan->pool->notice_period());
  if (noticed < time) seat.notice = agenda.book(noticed, Due::kNodeNotice, id);
  seat.loss = agenda.book(time, Due::kNodeLoss, id);
}

void Fleet::give_notice(SeatId id) {
  Seat& seat = seats_[id];
  seat.notice = kNo<Agenda::Ticket>;
  if (std::exchange(seat.under_notice, true)) return;
  ++revision_;
  publish_kind(seat);
  world_->publish(event::NodeNoticed{seat.machine});
}

void Fleet::set_leaving(SeatId id, bool leaving) {
  seats_[id].leaving = leaving;
  publish_kind(seats_[id]);
}

void Fleet::edit(SeatId id, const std::function<void(NodeKind&)>& change) {
  Seat& seat = seats_[id];
  NodeKind kind = world_->cluster.nodes().kinds()[seat.kind];
  change(kind);
  seat.kind = world_->cluster.intern(kind);
  publish_kind(seat);
}

void Fleet::publish_kind(const Seat& seat) {
  if (seat.state != State::kReady) return;
  NodeKind kind = world_->cluster.nodes().kinds()[seat.kind];
  kind.cordoned |= seat.is_going();
  world_->cluster.set_kind(seat.node, world_->cluster.intern(kind));
}

void Fleet::end_node(SeatId id, bool interrupted) {
  Seat& seat = seats_[id];
  for (Agenda::Ticket* ticket : {&seat.notice, &seat.change, &seat.loss})
    world_->agenda.cancel(*ticket);
  const bool was_ready = seat.state == State::kReady;
  if (was_ready) world_->cluster.remove_node(std::exchange(seat.node, kNo<NodeId>));
  if (seat.has_node()) world_->publish(event::NodeLost{seat.machine, was_ready, interrupted});
  seat.state = State::kEmpty;
  seat.under_notice = seat.leaving = false;
  seat.lost_at = kNever;
  seat.kind = world_->cluster.intern(seat.machine.plan->pool->kind);
  ++revision_;
  if (Source* source = source_of(seat.pool)) {
    source->stock.leave(id);
    source->waiting.erase(id);
  }
}

// A cloud's node group replaces what it loses, but Karpenter's nodes are in none.
void Fleet::lose(SeatId id, Millis outage) {
  Seat& seat = seats_[id];
  const NodePool& pool = *seat.machine.plan->pool;
  const bool replaced = sizes_[seat.pool] <= pool.count || !(seat.leaving || pool.karpenter_pool);
  end_node(id, true);
  if (!replaced) {
    give_up(id);
  } else if (outage == 0) {
    launch(id);
  } else if (outage != kNever) {
    seat.change = world_->agenda.book(world_->now + outage, Due::kNodeLaunch, id);
  }
  if (Source* source = source_of(seat.pool)) serve(*source);
}

void Fleet::retire(SeatId id) {
  end_node(id, false);
  give_up(id);
  if (Source* source = source_of(seats_[id].pool)) serve(*source);
}

std::vector<SeatId> Fleet::seats_matching(const NodeMatch& match) const {
  std::vector<SeatId> found;
  for (SeatId id = 0; id < seats_.size(); ++id) {
    const Seat& seat = seats_[id];
    const NodePool& pool = *seat.machine.plan->pool;
    if (seat.state != State::kRetired && glob_matches(match.pool, pool.name) &&
        glob_matches(match.name, seat.machine.name()) &&
        has_labels(pool.kind.labels, match.labels)) {
      found.push_back(id);
    }
  }
  return found;
}

Cluster Fleet::at_full_strength() const {
  Cluster cluster = world_->cluster;
  const auto add = [&](const Seat& seat) {
    cluster.add_node(seat.kind, seat.machine.plan->allocatable, seat.machine.plan->daemons);
  };
  for (const Seat& seat : seats_) {
    if (seat.state == State::kReady && seat.under_notice) cluster.set_kind(seat.node, seat.kind);
    if (seat.change != kNo<Agenda::Ticket>) add(seat);
  }
  for (const Source& source : sources_) {
    if (source.waiting.empty()) continue;
    for (const SeatId seat : source.waiting | std::views::take(source.stock.most_room()))
      add(seats_[seat]);
  }
  return cluster;
}

}  // namespace muster
