#pragma once

#include "base/time.hpp"
#include "scheduler/core/state/ids.hpp"

namespace muster {

// A worker and a time, such as when it started or when its driver may release it.
struct WorkerTime {
  PodId pod{};
  Millis time = 0;
};

}  // namespace muster
