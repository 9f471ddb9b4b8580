#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/job/job_template.hpp"
#include "scheduler/core/state/ids.hpp"
#include "sim/work/task_scheduler.hpp"

namespace muster {

// One attempt of a job that replays a recorded stage graph, on whatever executors the job has.
// Tasks need no events. A copy of the TaskScheduler runs ahead to the next milestone, and replaces
// the original at that time unless the executors change first.
class StageReplay {
 public:
  // For a driver that has just begun to run. `job_template` must outlive the replay.
  StageReplay(const JobTemplate& job_template, Millis runtime, Millis now);
  StageReplay(const StageReplay&) = delete;
  StageReplay& operator=(const StageReplay&) = delete;

  // The latest time that any call may pass as `now`, or kNever. The replay may then be complete, or
  // its demand may change.
  [[nodiscard]] Millis next_milestone();
  void advance_to(Millis now);

  [[nodiscard]] bool complete() const { return tasks_.complete(); }
  // How many executors dynamic allocation could keep busy. Returns 1 under static allocation.
  [[nodiscard]] int demand() const { return demand_of(tasks_); }

  void begin_work(Millis now);
  void add_executor(Millis now, PodId pod);
  [[nodiscard]] bool is_idle(Millis now, PodId pod);
  // The work done, as a share of the total time of all tasks.
  [[nodiscard]] double share_done(Millis now);
  // Each returns the work lost, as time at full size.
  Millis remove_executor(Millis now, PodId pod, bool keeps_work);
  Millis abandon(Millis now);

 private:
  [[nodiscard]] int demand_of(const TaskScheduler& tasks) const;
  [[nodiscard]] Millis at_full_size(std::int64_t work) const;

  const JobTemplate* job_template_;
  std::vector<TaskScheduler::Executor> ran_on_;
  TaskScheduler tasks_;
  std::optional<TaskScheduler> lookahead_;
  std::map<PodId, TaskScheduler::Executor> executors_;
  // By executor: whether its shuffle output is gone.
  std::vector<bool> lost_;
};

}  // namespace muster
