#pragma once

#include <deque>
#include <optional>

namespace muster {

// Enforces maxConcurrent for the jobs of one workload, or for the runs of one workflow.
template <typename Waiter>
class ConcurrencyLimit {
 public:
  // Takes a permit and returns true, or puts `waiter` at the back of the queue.
  [[nodiscard]] bool acquire(const Waiter& waiter, std::optional<int> limit) {
    if (limit && active_ >= *limit) {
      queue_.push_back(waiter);
      return false;
    }
    ++active_;
    return true;
  }
  // Takes a permit whatever the limit, for something that is already running.
  void force_acquire() { ++active_; }

  // Passes a permit to the first waiter for which `still_waits` holds, and returns that waiter.
  // Waiters can time out in the queue. If none is left, the permit becomes free.
  template <typename Predicate>
  [[nodiscard]] std::optional<Waiter> release(Predicate still_waits) {
    while (!queue_.empty()) {
      const Waiter next = queue_.front();
      queue_.pop_front();
      if (still_waits(next)) return next;
    }
    --active_;
    return std::nullopt;
  }

 private:
  int active_ = 0;
  std::deque<Waiter> queue_;
};

}  // namespace muster
