#pragma once

#include <vector>

#include "scheduler/cluster.hpp"
#include "scheduler/refusal.hpp"

namespace muster {

struct Eviction {
  PodId victim;
  PodId preemptor;
};

struct RefusedJob {
  JobId job;
  Refusal why;
};

// One turn of a scheduler: the time it is given, and what it did. The cluster already shows all of
// it. Victims are terminating, and whoever owns time removes them.
struct Turn {
  Millis now = 0;
  std::vector<GroupId> admitted;
  std::vector<PodId> bound;
  std::vector<Eviction> evictions;
  // A sample: of many jobs that are alike, only the first is tried.
  std::vector<RefusedJob> refused;

  void begin(Millis time) {
    now = time;
    admitted.clear();
    bound.clear();
    evictions.clear();
    refused.clear();
  }

  [[nodiscard]] bool decided_anything() const {
    return !admitted.empty() || !bound.empty() || !evictions.empty();
  }
};

// Decides for the pods that name it. It hears of them through its inbox in the cluster.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  // The earliest time from `now` at which a turn could change anything, or kNever if it could not
  // until the cluster changes.
  [[nodiscard]] virtual Millis next_turn(Millis now) const = 0;

  virtual void take_turn(Turn& turn) = 0;
};

}  // namespace muster
