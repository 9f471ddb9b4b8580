#pragma once

#include <map>
#include <vector>

#include "sim/jobs/submission/job_intake.hpp"

namespace muster {

// Submits each task of a workflow once the tasks that it depends on have succeeded. A workflow is
// identified by the index of its first task's workload, and its other tasks have the next indexes.
class Workflows final : public Observer {
 public:
  Workflows(RunState& world, JobIntake& jobs) : world_(&world), jobs_(&jobs) {}

  void submit(std::size_t first_task, std::int64_t number);
  void observe(Millis now, const Event& event) override;
  // Handles EventKind::kWorkflowStep.
  void advance();
  // Ends every run that is under way.
  void close();

 private:
  // The first task, and the run's number.
  using Key = std::pair<std::size_t, std::int64_t>;

  struct Task {
    // How many of the task's dependencies have yet to succeed, and the last one that succeeded.
    std::size_t awaited = 0;
    std::optional<std::size_t> released_by;
    // See Job::earliest_start.
    Millis earliest_start = 0;
    std::optional<JobId> held_job;
  };

  struct Run {
    Millis submitted = 0;
    // Whether maxConcurrent holds the run back. Its first tasks already exist as held jobs, so that
    // the time counts as their wait.
    bool is_held = false;
    std::vector<Task> tasks;
    std::size_t under_way = 0;
    std::size_t succeeded = 0;
  };

  struct Ending {
    Key run;
    std::size_t task;
    bool succeeded;
    Millis earliest_end;
  };

  [[nodiscard]] const WorkflowTask& task_of(std::size_t workload) const {
    return *world_->scenario().workloads[workload].task;
  }
  void release_next_run(std::size_t first_task);
  void submit_task(const Key& key, std::size_t task);
  void task_ended(const Ending& ending);
  void report(const Key& key, std::optional<std::size_t> last_task);

  RunState* world_;
  JobIntake* jobs_;
  std::map<Key, Run> runs_;
  std::map<std::size_t, ConcurrencyLimit<Key>> limits_;
  std::vector<Ending> endings_;
};

}  // namespace muster
