#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "models/job/job_template.hpp"
#include "sim/work/stages/task_scheduler.hpp"
#include "sim/work/worker_time.hpp"

namespace muster {

// One attempt of a job that runs a stage graph, on whatever executors the job has. Tasks need no
// events. A copy of the TaskScheduler runs ahead to the next milestone, and replaces the original
// at that time unless the executors change first.
class StageReplay {
 public:
  struct Loss {
    // As time at full size.
    Millis work = 0;
    // A stage has reached its limit of fetch failures.
    bool aborts_job = false;
  };

  // For a driver that has just begun to run. `job_template` must outlive the replay.
  StageReplay(const JobTemplate& job_template, std::shared_ptr<const StageGraph> graph,
              Millis runtime, Millis now);
  StageReplay(const StageReplay&) = delete;
  StageReplay& operator=(const StageReplay&) = delete;

  // The latest time that any call may pass as `now`, or kNever. The replay may then be complete, or
  // its demand or its release times may change.
  [[nodiscard]] Millis next_milestone();
  void advance_to(Millis now);

  [[nodiscard]] bool complete() const { return tasks_.complete(); }
  // How many executors dynamic allocation could keep busy. Returns 1 under static allocation.
  [[nodiscard]] int demand() const { return demand_of(tasks_); }

  void begin_work(Millis now);
  // While the replay is paused, time passes and no task advances.
  void set_paused(Millis now, bool paused);
  // For a job that is already under way: does `share` of the work on executors that start at the
  // given times, which are in order, and then takes the present to be `now`.
  void catch_up(double share, std::span<const WorkerTime> executors, Millis now);
  void add_executor(Millis now, PodId pod);
  // The executors that dynamic allocation will release if they stay idle.
  [[nodiscard]] std::vector<WorkerTime> release_times(Millis now);
  void release_executor(Millis now, PodId pod);
  // The work done, as a share of the total time of all tasks.
  [[nodiscard]] double share_done(Millis now);
  [[nodiscard]] Loss lose_executor(Millis now, PodId pod, Millis grace);
  // Returns the work lost, as time at full size.
  Millis abandon(Millis now);

 private:
  [[nodiscard]] int demand_of(const TaskScheduler& tasks) const;
  [[nodiscard]] Millis at_full_size(std::int64_t work) const;
  // Advances to `now`, and discards the look-ahead, which a change would make wrong.
  TaskScheduler& tasks_to_change(Millis now);

  const JobTemplate* job_template_;
  std::shared_ptr<const StageGraph> graph_;
  std::vector<TaskScheduler::Executor> ran_on_;
  TaskScheduler tasks_;
  std::optional<TaskScheduler> lookahead_;
  std::map<PodId, TaskScheduler::Executor> executors_;
  bool paused_ = false;
};

}  // namespace muster
