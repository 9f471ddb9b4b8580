#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "models/job/workload.hpp"

namespace muster {

// Worker-milliseconds spent on writing and restoring checkpoints.
struct CheckpointTime {
  double written = 0;
  // The part of `written` that no loss has undone.
  double kept = 0;
  double restored = 0;

  CheckpointTime& operator+=(const CheckpointTime& other) {
    written += other.written;
    kept += other.kept;
    restored += other.restored;
    return *this;
  }
};

// The work that a job has done so far, in milliseconds of undisturbed run time.
struct WorkDone {
  double needed = 0;
  // The work that was neither lost nor spent on checkpoints.
  double kept = 0;
  CheckpointTime checkpoints;
  // How many workers are busy at full size, by which worker time becomes the job's time.
  double workers = 1;
};

// How far a job has come. A job advances in proportion to the workers that it can keep busy. Work
// is counted in whole worker-milliseconds. Checkpoints need no events: their cost is part of the
// work, which is divided into equal intervals, and a restart goes back to the end of the last whole
// interval. The workers then restore that checkpoint before the work goes on.
class Progress {
 public:
  Progress() = default;
  // `phases` must outlive this object.
  Progress(Millis runtime, int workers, const std::optional<Checkpoint>& checkpoint,
           std::span<const WorkPhase> phases = {});

  // From `now` on, this many workers run, and the work takes `stretch` times as long as it should.
  void set_pace(Millis now, int running, double stretch = 1);
  // When the present phase ends; the last phase ends the job. Returns kNever while no worker runs.
  [[nodiscard]] Millis finish_time() const;
  [[nodiscard]] bool complete() const { return done_ == needed_; }
  // How many workers the job can keep busy now.
  [[nodiscard]] int width() const { return present_phase().width; }
  [[nodiscard]] WorkDone work_done(Millis now) const;

  // Each of the next three stops the work at `now`, and returns the work lost as time at full size.

  // Goes back to the last checkpoint. A job that has checkpoints first writes an extra one, if
  // `warning` is long enough for that.
  Millis fall_back_to_checkpoint(Millis now, Millis warning = 0);
  // Undoes what one of `workers` did in `time`, but nothing that a checkpoint has saved.
  Millis undo(Millis now, Millis time, int workers);
  // Gives up all the work, saved or not.
  Millis abandon(Millis now);

 private:
  struct PhaseEnd {
    std::int64_t end;
    int width;
  };

  [[nodiscard]] PhaseEnd present_phase() const;
  [[nodiscard]] std::int64_t saved() const {
    return std::max(saved_early_, interval_ == 0 ? 0 : done_ / interval_ * interval_);
  }
  [[nodiscard]] std::int64_t done_at(Millis now) const;
  // The worker-milliseconds that the rest of the present phase takes at the present pace.
  [[nodiscard]] std::int64_t time_left() const;
  // The time since `since_` that has gone on a restore.
  [[nodiscard]] Millis restoring_until(Millis now) const {
    return busy_ == 0 ? 0 : std::min(restore_left_, now - since_);
  }
  // The part of the first `done` worker-milliseconds that goes on checkpoints.
  [[nodiscard]] std::int64_t checkpoints_in(std::int64_t done) const;
  Millis lose(std::int64_t work);

  std::span<const WorkPhase> phases_;
  Millis runtime_ = 0;
  int workers_ = 1;
  int busy_ = 0;
  double stretch_ = 1;
  Millis checkpoint_cost_ = kNever;
  std::int64_t needed_ = 0;
  std::int64_t interval_ = 0;
  std::int64_t done_ = 0;
  std::int64_t saved_early_ = 0;
  std::int64_t checkpoints_undone_ = 0;
  Millis restore_cost_ = 0;
  Millis restore_left_ = 0;
  // In worker-milliseconds.
  std::int64_t restored_ = 0;
  Millis since_ = 0;
};

}  // namespace muster
