#pragma once

#include <map>
#include <memory>
#include <vector>

#include "sim/work/replay_work.hpp"
#include "sim/work/steady_work.hpp"

namespace muster {

// The work of jobs that have a driver and no event log. An undisturbed job advances steadily, which
// is exact for its stated run time and costs no time for each task. At the first loss of an
// executor its default stages are run up to the same point, and ReplayWork takes over, so a loss
// costs what it would in a log of those stages.
class ExecutorWork final : public SteadyWork {
 public:
  ExecutorWork(const RunState& world, ReplayWork& replay) : SteadyWork(world), replay_(&replay) {}

  void driver_started(Job& job) override;
  [[nodiscard]] Millis set_pace(Job& job, bool runs) override;
  [[nodiscard]] std::vector<WorkerTime> release_times(Job& job) override;

 private:
  // The last time at which an executor had work, or kNever while it has.
  using BusyUntil = std::map<std::uint64_t, Millis>;

  [[nodiscard]] DisruptionEffect worker_lost(Job& job, PodId id,
                                             const Disruption& disruption) override;
  [[nodiscard]] std::unique_ptr<StageReplay> replay_so_far(Job& job, PodId lost) const;

  ReplayWork* replay_;
  // By the pod's sequence number. Kept only for jobs whose executors can be idle.
  IdVector<JobId, BusyUntil> busy_until_;
};

}  // namespace muster
