#pragma once

#include <memory>

#include "sim/engine/world.hpp"
#include "sim/work/stages/stage_replay.hpp"
#include "sim/work/work_model.hpp"

namespace muster {

// The work of jobs that run a stage graph, task by task. Each attempt starts the graph again.
class ReplayWork final : public WorkModel {
 public:
  explicit ReplayWork(const RunState& world) : world_(&world) {}

  void job_submitted(Job& job) override;
  [[nodiscard]] DisruptionEffect pod_lost(Job& job, PodId id,
                                          const Disruption& disruption) override;
  [[nodiscard]] Millis set_pace(Job& job, bool runs) override;
  [[nodiscard]] bool reach_milestone(Job& job) override;
  [[nodiscard]] WorkDone work_done(const Job& job, Millis time) override;
  [[nodiscard]] Millis evicted(Job& job, bool fatal) override;
  [[nodiscard]] Millis timed_out(Job& job) override;
  [[nodiscard]] Millis attempt_ended(Job& job) override;
  [[nodiscard]] int demand(const Job& job) const override;
  [[nodiscard]] RoleCounts required_pods(const Job& job) const override;
  void pod_started(Job& job, PodId pod) override;
  void driver_started(Job& job) override;
  [[nodiscard]] std::vector<WorkerTime> release_times(Job& job) override;
  void worker_released(Job& job, PodId worker) override;

  // Takes over the rest of an attempt that another model has brought this far.
  void take_over(Job& job, std::unique_ptr<StageReplay> replay);
  // Requires: the job is going to replace the executor, unless the result says otherwise.
  [[nodiscard]] DisruptionEffect executor_lost(Job& job, PodId id, const Disruption& disruption);

 private:
  // Returns null unless the job's driver runs.
  [[nodiscard]] StageReplay* replay_of(const Job& job) const { return replays_[job.id].get(); }
  [[nodiscard]] Millis abandon(const Job& job);

  const RunState* world_;
  IdVector<JobId, std::unique_ptr<StageReplay>> replays_;
};

}  // namespace muster
