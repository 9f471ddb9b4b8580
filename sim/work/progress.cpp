#include "sim/work/progress.hpp"

#include <cmath>

namespace muster {
namespace {

double mean_width(std::span<const WorkPhase> phases) {
  double mean = 0;
  for (const WorkPhase& phase : phases) mean += phase.share * phase.width;
  return mean;
}

}  // namespace

Progress::Progress(Millis runtime, int workers, const std::optional<Checkpoint>& checkpoint,
                   std::span<const WorkPhase> phases)
    : phases_(phases),
      runtime_(runtime),
      workers_(workers),
      needed_(phases.empty() ? runtime * workers
                             : std::llround(static_cast<double>(runtime) * mean_width(phases))) {
  if (!checkpoint) return;
  checkpoint_cost_ = checkpoint->cost;
  restore_cost_ = checkpoint->restore;
  if (checkpoint->every * workers >= needed_) return;
  // The last interval ends with the job, and writes no checkpoint.
  needed_ += (needed_ - 1) / (checkpoint->every * workers) * checkpoint->cost * workers;
  interval_ = (checkpoint->every + checkpoint->cost) * workers;
}

Progress::PhaseEnd Progress::present_phase() const {
  if (phases_.empty()) return {needed_, workers_};
  const double unit = static_cast<double>(needed_) / mean_width(phases_);
  double reached = 0;
  for (const WorkPhase& phase : phases_.first(phases_.size() - 1)) {
    reached += phase.share * phase.width * unit;
    const auto end = std::min<std::int64_t>(needed_, std::llround(reached));
    if (done_ < end) return {end, phase.width};
  }
  return {needed_, phases_.back().width};
}

std::int64_t Progress::time_left() const {
  const std::int64_t work = present_phase().end - done_;
  return stretch_ == 1 ? work : std::llround(static_cast<double>(work) * stretch_);
}

std::int64_t Progress::done_at(Millis now) const {
  const std::int64_t time = (now - since_ - restoring_until(now)) * busy_;
  if (time >= time_left()) return present_phase().end;
  return done_ +
         (stretch_ == 1 ? time : static_cast<std::int64_t>(static_cast<double>(time) / stretch_));
}

std::int64_t Progress::checkpoints_in(std::int64_t done) const {
  if (interval_ == 0) return 0;
  const std::int64_t each = checkpoint_cost_ * workers_;
  return done / interval_ * each + std::max<std::int64_t>(0, done % interval_ - (interval_ - each));
}

WorkDone Progress::work_done(Millis now) const {
  const std::int64_t done = done_at(now);
  const std::int64_t checkpoints = checkpoints_in(done);
  const double share = done == needed_ ? 1
                                       : static_cast<double>(done - checkpoints) /
                                             static_cast<double>(needed_ - checkpoints_in(needed_));
  return {.needed = static_cast<double>(runtime_),
          .kept = share * static_cast<double>(runtime_),
          .checkpoints = {static_cast<double>(checkpoints + checkpoints_undone_),
                          static_cast<double>(checkpoints),
                          static_cast<double>(restored_ + restoring_until(now) * busy_)},
          .workers = static_cast<double>(std::max(1, workers_))};
}

void Progress::set_pace(Millis now, int running, double stretch) {
  done_ = done_at(now);
  const Millis restoring = restoring_until(now);
  restored_ += restoring * busy_;
  restore_left_ -= restoring;
  since_ = now;
  busy_ = std::min(running, width());
  stretch_ = stretch;
}

Millis Progress::finish_time() const {
  return busy_ == 0 ? kNever : since_ + restore_left_ + (time_left() + busy_ - 1) / busy_;
}

Millis Progress::fall_back_to_checkpoint(Millis now, Millis warning) {
  set_pace(now, 0);
  if (warning > 0 && warning >= checkpoint_cost_) saved_early_ = done_;
  restore_left_ = saved() > 0 ? restore_cost_ : 0;
  return lose(done_ - saved());
}

Millis Progress::undo(Millis now, Millis time, int workers) {
  set_pace(now, 0);
  return lose(std::min(time, saved() == 0 ? done_ : (done_ - saved()) / workers));
}

Millis Progress::abandon(Millis now) {
  set_pace(now, 0);
  saved_early_ = restore_left_ = 0;
  return lose(done_);
}

Millis Progress::lose(std::int64_t work) {
  checkpoints_undone_ += checkpoints_in(done_) - checkpoints_in(done_ - work);
  done_ -= work;
  return (work + workers_ / 2) / workers_;
}

}  // namespace muster
