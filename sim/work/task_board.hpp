#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/job/stage_graph.hpp"

namespace muster {

// Spark's scheduling of the tasks of one application: stages in order of submission, each task to
// any free slot. It holds only what is under way, so a copy is cheap.
class TaskBoard {
 public:
  // Counts up, and is never reused.
  using Executor = std::int32_t;
  static constexpr Executor kNobody = -1;

  // `ran_on` has an entry for each task, which counts only once that task is done. So a copy that
  // runs ahead can share it. All times of the graph are multiplied by `stretch`.
  TaskBoard(const StageGraph& graph, std::span<Executor> ran_on, double stretch, Millis now);

  [[nodiscard]] Millis now() const { return now_; }
  // When a task or a gap ends next, or kNever.
  [[nodiscard]] Millis next_time() const;
  // Requires: `time` is not after next_time().
  void move_to(Millis time);

  [[nodiscard]] bool complete() const { return complete_; }
  // The tasks that run, or could.
  [[nodiscard]] std::int64_t backlog() const { return backlog_; }
  // In task-milliseconds, less what was lost.
  [[nodiscard]] std::int64_t work_done() const;
  [[nodiscard]] std::int64_t work_needed() const;
  [[nodiscard]] bool is_busy(Executor executor) const;

  // No task is launched before this.
  void open();
  void add(Executor executor, int slots);
  // Its tasks go on elsewhere, from where they are or from their start.
  void remove(Executor executor, bool keeps_work);
  // Does again every task whose shuffle output is still needed and lay on an executor that is
  // `lost`.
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

    // The heap's top is its greatest.
    bool operator<(const Running& other) const {
      return end != other.end ? end > other.end : task.index > other.task.index;
    }
  };

  struct Active {
    std::size_t stage;
    std::size_t next_task;
    std::int64_t unfinished;
    std::vector<Task> again;
    bool completed_before = false;
    // A stage that it reads is being recomputed.
    bool blocked = false;
  };

  [[nodiscard]] Millis stretched(Millis time) const;
  [[nodiscard]] std::vector<Active>::iterator find(std::size_t stage);
  [[nodiscard]] bool has_waiting_tasks(const Active& active) const;
  [[nodiscard]] std::vector<Task> lost_output(std::size_t stage, const std::vector<bool>& lost);
  void finish_first();
  void submit_stages();
  void take_stock();
  void launch();

  const StageGraph* graph_;
  std::span<Executor> ran_on_;
  double stretch_;
  Millis now_;
  // The next stage to be submitted. One past the last stands for the application's end.
  std::size_t next_stage_ = 0;
  Millis gap_ends_ = kNever;
  bool open_ = false;
  bool complete_ = false;
  // In order of submission.
  std::vector<Active> active_;
  std::vector<Running> running_;
  std::vector<Executor> free_slots_;
  std::int64_t backlog_ = 0;
  std::int64_t finished_work_ = 0;
};

}  // namespace muster
