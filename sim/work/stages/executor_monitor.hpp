#pragma once

#include <cstdint>
#include <vector>

#include "models/job/job_template.hpp"

namespace muster {

// Knows what each executor of one application runs and holds, and so when dynamic allocation may
// release it.
class ExecutorMonitor {
 public:
  // Executors are numbered in order of starting, and a number is never reused.
  using Executor = std::int32_t;

  [[nodiscard]] Executor add(Millis now);
  void remove(Executor executor) { trackers_[executor].is_gone = true; }
  void task_started(Executor executor, const StageGraph::Stage& stage);
  void task_ended(Executor executor, Millis now);
  // Notes that `to` has taken over some of what `from` held.
  void migrate(Executor from, Executor to);
  void shift_clock(Millis by);

  [[nodiscard]] bool is_gone(Executor executor) const { return trackers_[executor].is_gone; }
  [[nodiscard]] bool is_idle(Executor executor) const { return trackers_[executor].tasks == 0; }
  [[nodiscard]] std::vector<Executor> live() const;
  // Returns kNever for an executor that is busy or is kept. All stages below `first_unfinished`
  // are complete.
  [[nodiscard]] Millis release_time(Executor executor, std::size_t first_unfinished,
                                    const ExecutorRequestPolicy::Dynamic& rules) const;

 private:
  struct Tracker {
    Millis idle_since = 0;
    int tasks = 0;
    bool is_gone = false;
    // Its shuffle output and its cached data are in use until all stages below these indexes are
    // complete. Each is 0 if it has none.
    std::size_t shuffle_until = 0;
    std::size_t cached_until = 0;
  };

  std::vector<Tracker> trackers_;
};

// When an executor that has been idle since `idle_since` times out. It may be kNever.
[[nodiscard]] Millis timeout_of(const ExecutorRequestPolicy::Dynamic& rules, Millis idle_since,
                                bool has_shuffle, bool has_cache);

}  // namespace muster
