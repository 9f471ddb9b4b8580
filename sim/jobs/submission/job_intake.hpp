#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "sim/jobs/attempt_controller.hpp"
#include "sim/jobs/submission/concurrency_limit.hpp"

namespace muster {

// Creates jobs, sets their deadlines and timeouts, and holds them back under maxConcurrent.
class JobIntake {
 public:
  // The run of a workflow to which a job belongs.
  struct WorkflowRun {
    // The workflow's deadline and timeout count from this time.
    Millis submitted;
    // The value of Job::earliest_start.
    Millis earliest_task_start;
  };

  JobIntake(RunState& world, WorkModels& work, JobStateTracker& states,
            AttemptController& attempts);

  JobId submit(const JobPlan& plan, std::int64_t number, Millis runtime,
               std::optional<WorkflowRun> run = {});
  // Submits a task of a workflow run that may not begin yet. The task's own deadline and timeout
  // count from the call to `release`.
  JobId hold(const JobPlan& plan, std::int64_t number, Millis runtime);
  void release(JobId id);
  // Creates a job that a dump shows under way, without its pods.
  JobId adopt(const JobPlan& plan);

  // Whether the job counts towards maxConcurrent. A held job does once its start is scheduled.
  [[nodiscard]] bool has_permit(const Job& job) const {
    return job.state() != JobState::kHeld || job.timers.awaits_reconcile(world_->events);
  }
  // Stops counting the job as live, and passes its permit to the next held job.
  void job_ended(const Job& job, bool had_permit);

  // Excludes background jobs.
  [[nodiscard]] std::int64_t live() const { return live_; }
  [[nodiscard]] std::int64_t ended() const { return static_cast<std::int64_t>(arrivals_) - live_; }

  // `listener` is told of each replica of a service that ends.
  void watch_replicas(std::function<void(const Job&)> listener) {
    replica_ended_ = std::move(listener);
  }

 private:
  // A job and its arrival. The job can time out while held, and another job can then reuse its id.
  using HeldJob = std::pair<JobId, std::uint64_t>;

  Job& add_job(const JobPlan& plan, std::int64_t number, Millis runtime,
               std::optional<Millis> workflow_began);
  // If the job already has a deadline or a timeout, the earlier one applies.
  void apply_limits(Job& job, const JobPolicy& policy, Millis from);

  RunState* world_;
  WorkModels* work_;
  JobStateTracker* states_;
  AttemptController* attempts_;
  std::function<void(const Job&)> replica_ended_;
  // Indexed by JobPlan::workload_index.
  std::vector<ConcurrencyLimit<HeldJob>> limits_;
  std::uint64_t arrivals_ = 0;
  std::int64_t live_ = 0;
};

}  // namespace muster
