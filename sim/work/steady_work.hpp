#pragma once

#include "sim/engine/world.hpp"
#include "sim/work/work_model.hpp"

namespace muster {

// The work of jobs that advance in proportion to their running workers. Each job has one Progress,
// whose checkpoints outlast an attempt.
class SteadyWork : public WorkModel {
 public:
  explicit SteadyWork(const RunState& world) : world_(&world) {}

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

 protected:
  [[nodiscard]] const RunState& world() const { return *world_; }
  [[nodiscard]] static Progress& progress_of(Job& job) { return job.steady_work.progress_; }
  // The job has lost a worker that had work, and is going to replace it.
  [[nodiscard]] virtual DisruptionEffect worker_lost(Job& job, PodId id,
                                                     const Disruption& disruption);

 private:
  const RunState* world_;
};

}  // namespace muster
