#pragma once

#include <cstddef>
#include <cstdint>

#include "base/time.hpp"
#include "scheduler/core/refusal.hpp"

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

// What a job is short of. The first steps are the states in which it waits.
enum class WaitStep : std::uint8_t {
  kHeld,
  kQuota,
  kAdmission,
  kPlacement,
  kStartup,
  kRetry,
  // The job waits for nodes, and some of its pods have theirs, as a driver does.
  kLaterPods,
  // The job runs below the size that it asks for.
  kShortOfNodes,
  kShortOfQuota,
  kNone,
};

inline constexpr std::size_t kWaitSteps = static_cast<std::size_t>(WaitStep::kNone);
static_assert(static_cast<int>(WaitStep::kLaterPods) == static_cast<int>(JobState::kRunning));

// WaitingTimeTracker's state for one job.
struct WaitRecord {
  std::uint32_t cell = 0;
  int lacking = 0;
  // The latest refusal of pods that the job still lacks.
  Refusal refusal;
  WaitStep step = WaitStep::kNone;
  bool has_own_reason = false;
};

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
