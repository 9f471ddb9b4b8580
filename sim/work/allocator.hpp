#pragma once

#include "models/job/job_template.hpp"

namespace muster {

// Decides, as one Spark driver does, when executors are asked for and when they are given back.
class Allocator {
 public:
  struct Census {
    // Not yet running, created or not.
    int pending = 0;
    int running = 0;
    // Spark does not replace these until they are gone.
    int terminating = 0;
    // The executors that the present stage could keep busy.
    int demand = 0;
  };

  struct Order {
    int create = 0;
    // Those that are not running go first.
    int dismiss = 0;
    // When to ask again, if the census does not change before.
    Millis review_at = kNever;
  };

  // For a driver that has just begun to run. `rules` must outlive it.
  Allocator(const Allocation& rules, int initial, Millis now)
      : rules_(&rules), target_(initial), next_batch_(now), start_by_(now + rules.start_wait) {}

  [[nodiscard]] Order review(Millis now, const Census& census);
  // When work may begin with this many executors.
  [[nodiscard]] Millis start_time(int running) const {
    return running >= rules_->start_with ? 0 : start_by_;
  }

 private:
  void follow_demand(Millis now, const Census& census);
  [[nodiscard]] int surplus(Millis now, const Census& census);

  const Allocation* rules_;
  int target_;
  Millis next_batch_;
  Millis start_by_;
  // The initial target stands until a stage comes or an executor has idled too long.
  bool initialising_ = true;
  int step_ = 1;
  Millis next_step_ = kNever;
  Millis idle_until_ = kNever;
};

}  // namespace muster
