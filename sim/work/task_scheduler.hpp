#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/job/stage_graph.hpp"

namespace muster {

// Schedules the tasks of one application as its driver does: stages in order of submission, and
// each task to any free slot. It holds only the stages and tasks that are under way, so a copy is
// cheap.
class TaskScheduler {
 public:
  // Executors are numbered in order of starting, and a number is never reused.
  using Executor = std::int32_t;
  static constexpr Executor kNoExecutor = -1;

  // `ran_on` records the executor of each task. An entry matters only once its task is done, so a
  // copy that runs ahead can share the array. All times of the graph are multiplied by
  // `time_scale`.
  TaskScheduler(const StageGraph& graph, std::span<Executor> ran_on, double time_scale, Millis now);

  [[nodiscard]] Millis now() const { return now_; }
  // When the next task or gap between stages ends, or kNever.
  [[nodiscard]] Millis next_time() const;
  // Requires: `time` is not after next_time().
  void move_to(Millis time);

  [[nodiscard]] bool complete() const { return complete_; }
  // How many tasks run, or could run if they had a slot.
  [[nodiscard]] std::int64_t backlog() const { return backlog_; }
  // In task-milliseconds, less what was lost.
  [[nodiscard]] std::int64_t work_done() const;
  [[nodiscard]] std::int64_t work_needed() const;
  [[nodiscard]] bool is_busy(Executor executor) const;

  // No task is launched before this call.
  void start();
  void add(Executor executor, int slots);
  // The executor's tasks continue elsewhere: from where they are if `keeps_work`, or else from
  // their start.
  void remove(Executor executor, bool keeps_work);
  // Reruns every task whose shuffle output is still needed and was on an executor that is `lost`.
  void recompute(const std::vector<bool>& lost);

 private:
  struct Task {
    std::size_t index;
    Millis time;
  };

  struct Running {
    Millis end;
    Task task;
    std::size_t stage;
    Executor executor;

    // Reversed, because a standard heap has its greatest element on top.
    bool operator<(const Running& other) const {
      return end != other.end ? end > other.end : task.index > other.task.index;
    }
  };

  struct ActiveStage {
    std::size_t stage;
    std::size_t next_task;
    std::int64_t unfinished;
    std::vector<Task> reruns;
    bool completed_before = false;
    // Whether a stage whose output this stage reads is being recomputed.
    bool blocked = false;
  };

  [[nodiscard]] Millis scaled(Millis time) const;
  [[nodiscard]] std::vector<ActiveStage>::iterator find(std::size_t stage);
  [[nodiscard]] bool has_waiting_tasks(const ActiveStage& active) const;
  [[nodiscard]] std::vector<Task> lost_output(std::size_t stage, const std::vector<bool>& lost);
  void finish_first();
  void submit_stages();
  void count_backlog();
  void launch();

  const StageGraph* graph_;
  std::span<Executor> ran_on_;
  double time_scale_;
  Millis now_;
  // The next stage to be submitted. One past the last stands for the application's end.
  std::size_t next_stage_ = 0;
  Millis gap_ends_ = kNever;
  bool started_ = false;
  bool complete_ = false;
  // In order of submission.
  std::vector<ActiveStage> active_;
  std::vector<Running> running_;
  std::vector<Executor> free_slots_;
  std::int64_t backlog_ = 0;
  std::int64_t finished_work_ = 0;
};

}  // namespace muster
