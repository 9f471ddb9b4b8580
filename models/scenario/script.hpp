#pragma once

#include <cstdint>
#include <string>

#include "models/kube/node.hpp"

namespace muster {

// Names are glob patterns. Every part must match.
struct NodeMatch {
  std::string pool = "*";
  std::string name = "*";
  Labels labels;
};

// Something that the scenario makes happen to nodes.
struct ScriptedEvent {
  enum class Action : std::uint8_t { kDrain, kUncordon, kTaint, kUntaint, kLose, kResize };

  Origin origin;
  Millis time = 0;
  Action action = Action::kDrain;
  NodeMatch nodes;
  // The taint to add or remove. For removal, only its key counts.
  Taint taint;
  // How long lost nodes go unreplaced.
  Millis outage = kNever;
  // The pool's new size.
  int count = 0;
};

}  // namespace muster
