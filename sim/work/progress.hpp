#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "models/job/workload.hpp"

namespace muster {

// Worker-milliseconds spent on writing checkpoints.
struct CheckpointTime {
  double written = 0;
  // The part of that which no loss has undone.
  double kept = 0;

  CheckpointTime& operator+=(const CheckpointTime& other) {
    written += other.written;
    kept += other.kept;
    return *this;
  }
};

// What a job has to show for its time so far. Work is in milliseconds of undisturbed run time.
struct WorkDone {
  double needed = 0;
  // Neither lost nor spent on checkpoints.
  double kept = 0;
  CheckpointTime checkpoints;
};

// How far a job has come. It advances in proportion to the workers that it can keep busy.
//
// Work is counted in whole worker-milliseconds. Checkpoints need no events: their cost is part of
// the work, which falls into equal stretches, and a restart goes back to the last whole one.
class Progress {
 public:
  Progress() = default;
  // `phases` must outlive it.
  Progress(Millis runtime, int workers, const std::optional<Checkpoint>& checkpoint,
           std::span<const Phase> phases = {});

  // From `now` on, this many workers run.
  void set_pace(Millis now, int running);
  // When the present phase ends, and with the last one the job. kNever while nothing runs.
  [[nodiscard]] Millis finish_time() const;
  [[nodiscard]] bool complete() const { return done_ == needed_; }
  // The workers that it can keep busy now.
  [[nodiscard]] int width() const { return present_phase().width; }
  [[nodiscard]] WorkDone work_done(Millis now) const;

  // Call set_pace first for all that follow.

  // Takes a checkpoint out of turn, if the job has any and `warning` is enough for one.
  void save_within(Millis warning);
  // Each returns the work lost, as time at full size.
  Millis fall_back_to_checkpoint();
  // Undoes what one worker did in `time`, as far as it is not saved.
  Millis undo(Millis time);
  // Gives up all of it, saved or not.
  Millis abandon();

 private:
  struct Leg {
    std::int64_t end;
    int width;
  };

  [[nodiscard]] Leg present_phase() const;
  [[nodiscard]] std::int64_t saved() const {
    return std::max(saved_early_, stretch_ == 0 ? 0 : done_ / stretch_ * stretch_);
  }
  [[nodiscard]] std::int64_t done_at(Millis now) const;
  // The part of the first `done` worker-milliseconds that goes on checkpoints.
  [[nodiscard]] std::int64_t checkpoints_in(std::int64_t done) const;
  Millis lose(std::int64_t work);

  std::span<const Phase> phases_;
  Millis runtime_ = 0;
  int workers_ = 1;
  int busy_ = 0;
  Millis checkpoint_cost_ = kNever;
  std::int64_t needed_ = 0;
  std::int64_t stretch_ = 0;
  std::int64_t done_ = 0;
  std::int64_t saved_early_ = 0;
  std::int64_t checkpoints_undone_ = 0;
  Millis since_ = 0;
};

}  // namespace muster
