#pragma once

#include <vector>

#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/cluster.hpp"

namespace muster {

struct Eviction {
  PodId victim;
  PodId preemptor;
};

// A whole job that a scheduler takes back. Whoever owns time ends its pods.
struct JobEviction {
  enum class Fate : std::uint8_t { kRequeue, kFailAttempt, kFailJob };

  JobId job;
  Fate fate = Fate::kRequeue;
  // kNo unless it makes way for another.
  JobId preemptor = kNo<JobId>;
};

// A placeholder that its scheduler has removed, as it last was.
struct RemovedPlaceholder {
  PodId id;
  Pod pod;
};

struct RefusedJob {
  JobId job;
  Refusal why;
};

// One turn of a scheduler: the time it is given, and what it did. The cluster already shows all of
// it. Victims are terminating, and whoever owns time removes them.
struct Cycle {
  Millis now = 0;
  // In a rehearsal every delay is over, and no timeout ever comes.
  bool timeless = false;
  std::vector<GroupId> admitted;
  std::vector<PodId> bound;
  std::vector<Eviction> evictions;
  std::vector<JobEviction> job_evictions;
  // Placeholders. A new one may have the PodId of one that was dismissed.
  std::vector<RemovedPlaceholder> removed_placeholders;
  std::vector<PodId> created;
  // Jobs that have timed out, and could do so again without end.
  std::vector<JobId> expired;
  // A sample: of many jobs that are alike, only the first is tried.
  std::vector<RefusedJob> refused;

  void begin(Millis time) {
    now = time;
    admitted.clear();
    bound.clear();
    evictions.clear();
    job_evictions.clear();
    removed_placeholders.clear();
    created.clear();
    expired.clear();
    refused.clear();
  }

  [[nodiscard]] bool decided_anything() const {
    return !admitted.empty() || !bound.empty() || !evictions.empty() || !job_evictions.empty();
  }
};

// Decides for the pods that name it. It hears of them through its inbox in the cluster.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  // The earliest time from `now` at which a turn could change anything, or kNever if it could not
  // until the cluster changes.
  [[nodiscard]] virtual Millis next_cycle(Millis now) const = 0;

  virtual void run_cycle(Cycle& cycle) = 0;

  // When its next timer runs out. next_cycle takes account of it.
  [[nodiscard]] virtual Millis next_timer() const { return kNever; }
  // The groups whose timeouts would take their pods in a turn at `now`.
  [[nodiscard]] virtual std::vector<GroupId> overdue(Millis /*now*/) const { return {}; }
};

}  // namespace muster
