#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "sim/work/stages/executor_monitor.hpp"

namespace muster {

// Schedules the tasks of one application as its driver does: stages in order of submission, and
// each task to any free slot. It holds only the stages and tasks that are under way, so a copy is
// cheap.
class TaskScheduler {
 public:
  using Executor = ExecutorMonitor::Executor;
  static constexpr Executor kNoExecutor = -1;

  // What becomes of a removed executor's shuffle output.
  enum class Output : std::uint8_t {
    kStaysReadable,
    // It is spread over the other executors, and lost if there are none.
    kMigrates,
    kLost,
  };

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
  // The most times in a row that a stage has found its input gone, of the stages under way.
  [[nodiscard]] int fetch_failures() const;
  [[nodiscard]] Millis release_time(Executor executor,
                                    const ExecutorRequestPolicy::Dynamic& rules) const;
  // Counts the moments at which a release time may have come nearer.
  [[nodiscard]] std::int64_t idle_changes() const { return idle_changes_; }

  // No task is launched before this call.
  void start();
  [[nodiscard]] Executor add(int slots);
  // Runs until `work` is done or the clock reaches `limit`, which may be kNever.
  void run_until(std::int64_t work, Millis limit);
  // Moves the present, and all that is under way, to `time`.
  void reset_clock(Millis time);

  // Tasks that end within `grace` still finish, and the executor's others start again elsewhere.
  // So do the tasks whose output is lost, as soon as a stage needs it.
  void remove(Executor executor, Millis grace, Output output);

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
    int running = 0;
    int fetch_failures = 0;
  };

  [[nodiscard]] Millis scaled(Millis time) const;
  [[nodiscard]] std::vector<ActiveStage>::iterator find(std::size_t stage);
  [[nodiscard]] bool has_waiting_tasks(const ActiveStage& active) const;
  [[nodiscard]] std::int64_t backlog_of(const ActiveStage& active) const;
  [[nodiscard]] std::vector<Task> take_lost_output(std::size_t stage);
  [[nodiscard]] bool migrate_output(Executor executor);
  void find_lost_output();
  void resubmit_parents(std::size_t stage);
  void finish_first();
  void submit_stages();
  void count_backlog();
  void interleave_free_slots();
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
  ExecutorMonitor executors_;
  // By executor: whether its shuffle output is gone.
  std::vector<bool> lost_;
  // By complete stage: the lost output that is recomputed once a stage comes to read it.
  std::map<std::size_t, std::vector<Task>> missing_;
  std::int64_t idle_changes_ = 0;
  std::int64_t backlog_ = 0;
  std::int64_t finished_work_ = 0;
};

}  // namespace muster
