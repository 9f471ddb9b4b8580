#include "sim/fleet.hpp"

#include <algorithm>

namespace muster {

Fleet::Fleet(World& world) : world_(&world) {
  for (const PoolPlan& plan : world.blueprint->pools()) {
    const NodePool& pool = *plan.pool;
    NodeKind under_notice = pool.kind;
    under_notice.cordoned |= pool.spot.has_value();
    const RandomStream random = world.random.branch("lifetimes").branch(pool.name);
    for (int number = 1; number <= pool.count; ++number) {
      seats_.push_back({pools_.size(), random.branch(number), {&plan, number, true}});
    }
    pools_.push_back(
        {world.cluster.intern(pool.kind), world.cluster.intern(under_notice), pool.count});
  }
}

void Fleet::start() {
  for (std::uint32_t seat = 0; seat < seats_.size(); ++seat) make_ready(seat);
}

void Fleet::make_ready(std::uint32_t index) {
  Seat& seat = seats_[index];
  const PoolPlan& plan = *seat.machine.plan;
  seat.node = world_->cluster.add_node(pools_[seat.pool].kind, plan.allocatable);
  world_->machines.grown_to(seat.node) = seat.machine;
  world_->publish(event::NodeReady{seat.machine});

  const std::optional<SpotModel>& spot = plan.pool->spot;
  if (!spot) return;
  const Millis lifetime = std::max<Millis>(1, draw(spot->lifetime, seat.lifetimes));
  const Millis loss = world_->now + lifetime;
  if (spot->notice > 0) {
    world_->agenda.book(loss - std::min(lifetime, spot->notice), Due::kNodeNotice, index);
  }
  world_->agenda.book(loss, Due::kNodeLoss, index);
}

void Fleet::give_notice(std::uint32_t index) {
  const Seat& seat = seats_[index];
  world_->cluster.set_kind(seat.node, pools_[seat.pool].cordoned);
  world_->publish(event::NodeNoticed{seat.machine});
}

void Fleet::replace(std::uint32_t index) {
  Seat& seat = seats_[index];
  world_->cluster.remove_node(std::exchange(seat.node, kNo<NodeId>));
  world_->publish(event::NodeLost{seat.machine});
  seat.machine = {seat.machine.plan, ++pools_[seat.pool].launched};
  world_->publish(event::NodeLaunched{seat.machine});
  const Millis ready = world_->now + seat.machine.plan->pool->provision_delay;
  world_->agenda.book(ready, Due::kNodeReady, index);
}

Cluster Fleet::at_full_strength() const {
  Cluster cluster = world_->cluster;
  for (const Seat& seat : seats_) {
    const KindId kind = pools_[seat.pool].kind;
    if (seat.node == kNo<NodeId>) {
      cluster.add_node(kind, seat.machine.plan->allocatable);
    } else if (cluster.nodes().kind_of(seat.node) != kind) {
      cluster.set_kind(seat.node, kind);
    }
  }
  return cluster;
}

}  // namespace muster
