#pragma once

#include "sim/jobs/losses.hpp"
#include "sim/nodes/fleet.hpp"

namespace muster {

// Plays the scenario's scripted events.
class ScriptPlayer {
 public:
  ScriptPlayer(RunState& world, Fleet& fleet, Kubelet& kubelet, PodLossHandler& losses)
      : world_(&world), fleet_(&fleet), kubelet_(&kubelet), losses_(&losses) {}

  void start();
  // Handles EventKind::kScript.
  void play(std::size_t index);

 private:
  void apply(const ScriptedEvent& event, NodeSlotId slot);
  void resize(const ScriptedEvent& event);

  RunState* world_;
  Fleet* fleet_;
  Kubelet* kubelet_;
  PodLossHandler* losses_;
};

}  // namespace muster
