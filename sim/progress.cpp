#include "sim/progress.hpp"

#include <algorithm>

namespace muster {

Progress::Progress(Millis runtime, int workers, const std::optional<Checkpoint>& checkpoint)
    : workers_(workers), needed_(runtime * workers) {
  if (!checkpoint || checkpoint->every >= runtime) return;
  // The last stretch ends with the job, and saves nothing.
  needed_ += (runtime - 1) / checkpoint->every * checkpoint->cost * workers;
  stretch_ = (checkpoint->every + checkpoint->cost) * workers;
}

void Progress::set_pace(Millis now, int running) {
  done_ = std::min(needed_, done_ + (now - since_) * running_);
  since_ = now;
  running_ = running;
}

Millis Progress::finish_time() const {
  return running_ == 0 ? kNever : since_ + (needed_ - done_ + running_ - 1) / running_;
}

Millis Progress::fall_back_to_checkpoint() { return lose(done_ - saved()); }

Millis Progress::undo(Millis time) { return lose(std::min(time, done_ - saved())); }

Millis Progress::abandon() { return lose(done_); }

Millis Progress::lose(std::int64_t work) {
  done_ -= work;
  return (work + workers_ / 2) / workers_;
}

}  // namespace muster
