#pragma once

#include <cstdint>
#include <optional>

#include "models/workload.hpp"

namespace muster {

// How far a job has come. It advances in proportion to the workers that run.
//
// Work is counted in whole worker-milliseconds. Checkpoints need no events: their cost is part of
// the work, which falls into equal stretches, and a restart goes back to the last whole one.
class Progress {
 public:
  Progress() = default;
  Progress(Millis runtime, int workers, const std::optional<Checkpoint>& checkpoint);

  // From `now` on, this many workers contribute.
  void set_pace(Millis now, int running);
  // kNever while nothing runs.
  [[nodiscard]] Millis finish_time() const;

  // Each returns the work lost, as time at full size. Call set_pace first.
  Millis fall_back_to_checkpoint();
  // Undoes what one worker did in `time`, as far as it is not saved.
  Millis undo(Millis time);
  // Gives up all of it, saved or not.
  Millis abandon();

 private:
  [[nodiscard]] std::int64_t saved() const {
    return stretch_ == 0 ? 0 : done_ / stretch_ * stretch_;
  }
  Millis lose(std::int64_t work);

  int workers_ = 1;
  int running_ = 0;
  std::int64_t needed_ = 0;
  std::int64_t stretch_ = 0;
  std::int64_t done_ = 0;
  Millis since_ = 0;
};

}  // namespace muster
