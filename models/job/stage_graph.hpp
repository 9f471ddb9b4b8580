#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "base/time.hpp"

namespace muster {

// The stages and tasks of a recorded application, which can be replayed on any number of executors.
//
// A log does not say why the driver submitted a stage when it did. So a stage is taken to wait for
// all the stages that had completed by then, plus the time for which the driver then ran no stage
// at all.
struct StageGraph {
  struct Stage {
    // Its tasks, as a range of `task_times` that is not empty.
    std::size_t first_task = 0;
    std::size_t end_task = 0;
    // The stage's place in the order of completion. It waits for the stages whose rank is below
    // `awaits`.
    std::size_t rank = 0;
    std::size_t awaits = 0;
    Millis gap_before = 0;
    // The earlier stages whose shuffle output it reads, and the last that reads its own, or 0.
    std::vector<std::size_t> reads;
    std::size_t last_reader = 0;
    bool writes_shuffle = false;
    // The last stage that may need this one's output, to run or to have its own input recomputed.
    std::size_t last_descendant = 0;
    // What its tasks cache stays until all stages below this index are complete. 0 if nothing.
    std::size_t cached_until = 0;
    // The most tasks that may run at once.
    int width = std::numeric_limits<int>::max();
  };

  // In order of submission.
  std::vector<Stage> stages;
  std::vector<Millis> task_times;
  Millis gap_at_end = 0;
  // From the driver's start to its end.
  Millis recorded_time = 0;

  // The driver's serial time.
  [[nodiscard]] Millis gaps() const;
  // The most tasks that could ever wait at once.
  [[nodiscard]] std::size_t widest() const;
};

// One stage as a log tells it, on the log's clock.
struct RecordedStage {
  Millis submitted = 0;
  Millis completed = 0;
  // In order of launch.
  std::vector<Millis> tasks;
  // Names for the shuffle that it wrote, and for those that it read.
  int output = 0;
  std::vector<int> inputs;
  bool writes_shuffle = false;
  // When the data that it cached was given up: 0 if it cached none, and kNever if that was kept.
  Millis uncached = 0;
};

// `slots` is the most tasks that the application could run at once. A stage of very many more is
// kept in bundles of tasks, so that a replay stays cheap.
[[nodiscard]] StageGraph graph_of(std::vector<RecordedStage> stages, Millis began, Millis ended,
                                  std::size_t slots);

// A stretch of a job that can keep only so many workers busy.
struct WorkPhase {
  // The phase's share of the run time at full size. A job's shares sum to 1.
  double share = 1;
  int width = 1;
};

// A stage of a job that has no log. Its tasks are equal, and each stands for a whole executor's.
struct StageShape {
  // The stage's share of its phase's time.
  double share = 1;
  // The tasks that each executor runs in turn.
  int waves = 1;
  // The next stage reads that output.
  bool writes_shuffle = false;
};

// The stages of a job whose phases each have these shapes. Each stage's tasks divide evenly among
// `executors`, so that the job is as fast on that many as if its work could be split at will.
[[nodiscard]] StageGraph graph_of(std::span<const StageShape> shapes,
                                  std::span<const WorkPhase> phases, Millis runtime, int executors);

}  // namespace muster
