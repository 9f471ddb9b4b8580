#pragma once

#include "base/time.hpp"

namespace muster {

// How long one spot node was seen to live.
struct ObservedLife {
  Millis length = 0;
  // Right-censored: the owner ended the node, or it still ran, so `length` is only a lower bound.
  bool censored = false;
};

}  // namespace muster
