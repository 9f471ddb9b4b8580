#include "sim/work/stages/executor_monitor.hpp"

#include <algorithm>

namespace muster {

ExecutorMonitor::Executor ExecutorMonitor::add(Millis now) {
  trackers_.push_back({.idle_since = now});
  return static_cast<Executor>(trackers_.size() - 1);
}

void ExecutorMonitor::task_started(Executor executor, const StageGraph::Stage& stage) {
  Tracker& tracker = trackers_[executor];
  ++tracker.tasks;
  tracker.cached_until = std::max(tracker.cached_until, stage.cached_until);
  if (stage.writes_shuffle)
    tracker.shuffle_until = std::max(tracker.shuffle_until, stage.last_descendant + 1);
}

void ExecutorMonitor::task_ended(Executor executor, Millis now) {
  --trackers_[executor].tasks;
  trackers_[executor].idle_since = now;
}

void ExecutorMonitor::migrate(Executor from, Executor to) {
  Tracker& peer = trackers_[to];
  peer.shuffle_until = std::max(peer.shuffle_until, trackers_[from].shuffle_until);
}

void ExecutorMonitor::shift_clock(Millis by) {
  for (Tracker& tracker : trackers_) tracker.idle_since += by;
}

std::vector<ExecutorMonitor::Executor> ExecutorMonitor::live() const {
  std::vector<Executor> executors;
  for (Executor executor = 0; executor < std::ssize(trackers_); ++executor) {
    if (!is_gone(executor)) executors.push_back(executor);
  }
  return executors;
}

Millis ExecutorMonitor::release_time(Executor executor, std::size_t first_unfinished,
                                     const ExecutorRequestPolicy::Dynamic& rules) const {
  const Tracker& tracker = trackers_[executor];
  if (tracker.tasks > 0 || (rules.shuffle_timeout && first_unfinished < tracker.shuffle_until))
    return kNever;
  return timeout_of(rules, tracker.idle_since, tracker.shuffle_until > 0,
                    first_unfinished < tracker.cached_until);
}

Millis timeout_of(const ExecutorRequestPolicy::Dynamic& rules, Millis idle_since, bool has_shuffle,
                  bool has_cache) {
  const Millis timeout =
      std::max({rules.idle_timeout, has_shuffle ? rules.shuffle_timeout.value_or(0) : 0,
                has_cache ? rules.cache_timeout : 0});
  return timeout == kNever ? kNever : idle_since + timeout;
}

}  // namespace muster
