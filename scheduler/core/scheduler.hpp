#pragma once

#include <vector>

#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/cluster.hpp"

namespace muster {

// A pod that leaves its node starts a pass of kube-scheduler's queue. In the recordings, the pass
// has made up to this many attempts when the job's next pod leaves.
inline constexpr int kMostAttemptsBetweenExits = 35;

struct Eviction {
  PodId victim;
  PodId preemptor;
};

// A scheduler's eviction of a whole job. The simulation then deletes the job's pods.
struct JobEviction {
  enum class Fate : std::uint8_t { kRequeue, kFailAttempt, kFailJob };

  JobId job;
  Fate fate = Fate::kRequeue;
  // kNo unless the job is preempted for another.
  JobId preemptor = kNo<JobId>;
  // Whether an admitter has waited too long for the job's pods to be ready.
  bool is_readiness_timeout = false;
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

// One scheduling cycle: its time, and the decisions made in it. The cluster already reflects those
// decisions. Victims are left terminating, and the simulation removes them later.
struct Cycle {
  Millis now = 0;
  // Set in a dry run, where every delay counts as over and no timeout ever fires.
  bool is_dry_run = false;
  std::vector<GroupId> admitted;
  std::vector<PodId> bound;
  std::vector<Eviction> evictions;
  std::vector<JobEviction> job_evictions;
  // The placeholders that were removed and created. A new one may reuse the PodId of a removed one.
  std::vector<RemovedPlaceholder> removed_placeholders;
  std::vector<PodId> created;
  // Jobs that have timed out, and could do so again without end.
  std::vector<JobId> expired;
  // Not every waiting job is listed, because only the first of several equivalent jobs is tried.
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

// Schedules the pods that name it. It learns of pods and groups through its Inbox in the cluster.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  // The earliest time from `now` at which a cycle could change anything, or kNever if none could
  // until the cluster changes.
  [[nodiscard]] virtual Millis next_cycle(Millis now) const = 0;

  virtual void run_cycle(Cycle& cycle) = 0;

  // When the scheduler's next timer fires. next_cycle takes account of this.
  [[nodiscard]] virtual Millis next_timer() const { return kNever; }
  // The groups that would lose their pods to a timeout in a cycle at `now`.
  [[nodiscard]] virtual std::vector<GroupId> overdue(Millis /*now*/) const { return {}; }
  // What lies behind a refusal that the last cycle gave a job with this group, for reports.
  [[nodiscard]] virtual Refusal cause_of(Refusal why, GroupSpecId /*group*/) const { return why; }
};

}  // namespace muster
