#pragma once

#include "sim/fleet.hpp"
#include "sim/losses.hpp"

namespace muster {

// Plays the scenario's scripted events.
class Director {
 public:
  Director(World& world, Fleet& fleet, Kubelet& kubelet, Losses& losses)
      : world_(&world), fleet_(&fleet), kubelet_(&kubelet), losses_(&losses) {}

  void start();
  // Answers Due::kScript.
  void play(std::size_t index);

 private:
  void apply(const ScriptedEvent& event, SeatId seat);
  void resize(const ScriptedEvent& event);

  World* world_;
  Fleet* fleet_;
  Kubelet* kubelet_;
  Losses* losses_;
};

}  // namespace muster
