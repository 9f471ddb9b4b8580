#include "sim/fleet.hpp"

#include <algorithm>

#include "models/text.hpp"

namespace muster {

Fleet::Fleet(World& world) : world_(&world) {
  for (const PoolPlan& plan : world.blueprint->pools()) {
    Pool& pool = pools_.emplace_back(Pool{world.cluster.intern(plan.pool->kind)});
    while (pool.launched < plan.pool->count) {
      seats_[new_seat(pools_.size() - 1)].machine = {&plan, ++pool.launched, true};
    }
  }
}

Fleet::SeatId Fleet::new_seat(std::size_t pool) {
  const PoolPlan& plan = world_->blueprint->pools()[pool];
  const RandomStream random = world_->random.branch("lifetimes").branch(plan.pool->name);
  seats_.push_back({pool, random.branch(++pools_[pool].seats), {&plan}, pools_[pool].kind});
  return static_cast<SeatId>(seats_.size() - 1);
}

void Fleet::start() {
  for (SeatId seat = 0; seat < seats_.size(); ++seat) make_ready(seat);
}

void Fleet::add_seat(std::size_t pool) { launch(new_seat(pool)); }

void Fleet::launch(SeatId id) {
  Seat& seat = seats_[id];
  seat.state = State::kBooting;
  seat.machine = {seat.machine.plan, ++pools_[seat.pool].launched};
  world_->publish(event::NodeLaunched{seat.machine});
  seat.change = world_->agenda.book(world_->now + seat.machine.plan->pool->provision_delay,
                                    Due::kNodeReady, id);
}

void Fleet::make_ready(SeatId id) {
  Seat& seat = seats_[id];
  const PoolPlan& plan = *seat.machine.plan;
  seat.state = State::kReady;
  seat.change = kNo<Agenda::Ticket>;
  seat.node = world_->cluster.add_node(
      seat.kind, plan.allocatable, seat.machine.original ? plan.undumped_daemons : plan.daemons);
  world_->machines.grown_to(seat.node) = seat.machine;
  world_->publish(event::NodeReady{seat.machine});

  const std::optional<SpotModel>& spot = plan.pool->spot;
  if (!spot) return;
  const Millis lifetime = std::max<Millis>(1, draw(spot->lifetime, seat.lifetimes));
  const Millis loss = world_->now + lifetime;
  if (spot->notice > 0)
    seat.notice =
        world_->agenda.book(loss - std::min(lifetime, spot->notice), Due::kNodeNotice, id);
  seat.change = world_->agenda.book(loss, Due::kNodeLoss, id);
}

void Fleet::give_notice(SeatId id) {
  Seat& seat = seats_[id];
  seat.notice = kNo<Agenda::Ticket>;
  seat.under_notice = true;
  publish_kind(seat);
  world_->publish(event::NodeNoticed{seat.machine});
}

void Fleet::edit(SeatId id, const std::function<void(NodeKind&)>& change) {
  Seat& seat = seats_[id];
  NodeKind kind = world_->cluster.nodes().kinds()[seat.kind];
  change(kind);
  seat.kind = world_->cluster.intern(kind);
  if (seat.state == State::kReady) publish_kind(seat);
}

void Fleet::publish_kind(const Seat& seat) {
  NodeKind kind = world_->cluster.nodes().kinds()[seat.kind];
  kind.cordoned |= seat.under_notice;
  world_->cluster.set_kind(seat.node, world_->cluster.intern(kind));
}

void Fleet::end_node(Seat& seat, bool interrupted) {
  world_->agenda.cancel(seat.notice);
  world_->agenda.cancel(seat.change);
  const bool was_ready = seat.state == State::kReady;
  if (was_ready) world_->cluster.remove_node(std::exchange(seat.node, kNo<NodeId>));
  if (seat.state != State::kEmpty)
    world_->publish(event::NodeLost{seat.machine, was_ready, interrupted});
  seat.state = State::kEmpty;
  seat.under_notice = false;
  seat.kind = pools_[seat.pool].kind;
}

void Fleet::lose(SeatId id, Millis outage) {
  end_node(seats_[id], true);
  if (outage == 0) {
    launch(id);
  } else if (outage != kNever) {
    seats_[id].change = world_->agenda.book(world_->now + outage, Due::kNodeLaunch, id);
  }
}

void Fleet::retire(SeatId id) {
  end_node(seats_[id], false);
  seats_[id].state = State::kRetired;
}

std::vector<Fleet::SeatId> Fleet::seats_matching(const NodeMatch& match) const {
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
  for (const Seat& seat : seats_) {
    const PoolPlan& plan = *seat.machine.plan;
    if (seat.under_notice) cluster.set_kind(seat.node, seat.kind);
    if (seat.state != State::kReady && seat.change != kNo<Agenda::Ticket>) {
      cluster.add_node(seat.kind, plan.allocatable, plan.daemons);
    }
  }
  return cluster;
}

}  // namespace muster
