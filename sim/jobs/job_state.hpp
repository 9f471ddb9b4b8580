#pragma once

#include <cstddef>
#include <cstdint>

#include "base/time.hpp"

namespace muster {

enum class JobState : std::uint8_t {
  // The states in which a job waits. It waits in turn for maxConcurrent, a ResourceQuota, the
  // admission of its group, nodes, the start of its pods, and the next attempt.
  kHeld,
  kQuota,
  kAdmission,
  kPlacement,
  kStartup,
  kRetry,

  kRunning,
  // The job has ended, but some of its pods may still exist.
  kEnded,
  // The slot holds no job.
  kVacant,
};

inline constexpr std::size_t kWaitingStates = static_cast<std::size_t>(JobState::kRunning);

// A job's state, and how long the job has run.
class StateClock {
 public:
  [[nodiscard]] JobState state() const { return state_; }
  // The time spent running before the job entered its present state.
  [[nodiscard]] Millis past_running_time() const { return past_running_time_; }
  [[nodiscard]] Millis time_running(Millis now) const {
    return past_running_time_ + (state_ == JobState::kRunning ? now - entered_at_ : 0);
  }

 private:
  friend class JobStateTracker;

  void enter(JobState state, Millis now) {
    past_running_time_ = time_running(now);
    entered_at_ = now;
    state_ = state;
  }

  JobState state_ = JobState::kVacant;
  Millis past_running_time_ = 0;
  Millis entered_at_ = 0;
};

}  // namespace muster
