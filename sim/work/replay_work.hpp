#pragma once

#include <memory>

#include "sim/engine/world.hpp"
#include "sim/work/stage_replay.hpp"
#include "sim/work/work_model.hpp"

namespace muster {

// The work of jobs that replay a recorded stage graph. Each attempt starts the graph again.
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
  [[nodiscard]] bool is_idle(Job& job, PodId worker) override;
  void idle_worker_removed(Job& job, PodId worker) override;

 private:
  // Returns null unless the job's driver runs.
  [[nodiscard]] StageReplay* replay_of(const Job& job) const { return replays_[job.id].get(); }
  [[nodiscard]] Millis abandon(const Job& job);

  const RunState* world_;
  IdVector<JobId, std::unique_ptr<StageReplay>> replays_;
};

}  // namespace muster
