#pragma once

#include "base/time.hpp"

namespace muster {

// How long one spot node was seen to live.
struct ObservedLife {
  Millis length = 0;
  // Its owner ended it, or it still ran, so it would have lived at least this long.
  bool censored = false;
};

}  // namespace muster
