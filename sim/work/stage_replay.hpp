#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/job/job_template.hpp"
#include "scheduler/core/state/ids.hpp"
#include "sim/work/task_board.hpp"

namespace muster {

// One attempt of a Spark job that replays an event log, on whatever executors it has.
//
// Tasks need no events. A copy of the board runs ahead to the next moment that matters outside,
// and takes the board's place unless the executors change before.
class StageReplay {
 public:
  // For a driver that has just begun to run. `form` must outlive it.
  StageReplay(const JobTemplate& job_template, Millis runtime, Millis now);
  StageReplay(const StageReplay&) = delete;
  StageReplay& operator=(const StageReplay&) = delete;

  // When to call `reach` next, or kNever. No call may name a later time.
  [[nodiscard]] Millis next_milestone();
  void reach(Millis now);

  [[nodiscard]] bool complete() const { return board_.complete(); }
  // The executors that dynamic allocation could keep busy; without it, 1.
  [[nodiscard]] int demand() const { return demand_of(board_); }

  void begin_work(Millis now);
  void add_executor(Millis now, PodId pod);
  [[nodiscard]] bool is_idle(Millis now, PodId pod);
  // Of the time that all its tasks take.
  [[nodiscard]] double share_done(Millis now);
  // Each returns the work lost, as time at full size.
  Millis remove_executor(Millis now, PodId pod, bool keeps_work);
  Millis abandon(Millis now);

 private:
  [[nodiscard]] int demand_of(const TaskBoard& board) const;
  [[nodiscard]] Millis at_full_size(std::int64_t work) const;

  const JobTemplate* job_template_;
  std::vector<TaskBoard::Executor> ran_on_;
  TaskBoard board_;
  std::optional<TaskBoard> ahead_;
  std::map<PodId, TaskBoard::Executor> executors_;
  // By executor: whether its shuffle output is gone.
  std::vector<bool> lost_;
};

}  // namespace muster
