#pragma once

#include "sim/engine/event_queue.hpp"

namespace muster {

// The events that are scheduled for one job. A job has at most one of each kind.
class JobTimers {
 public:
  // Each of these two replaces the pending event. A time of kNever only cancels that event.
  void set_finish(EventQueue& events, JobId job, Millis time) {
    replace(events, finish_, EventKind::kJobFinish, job, time);
  }
  void set_timeout(EventQueue& events, JobId job, Millis time) {
    replace(events, timeout_, EventKind::kJobTimeout, job, time);
  }
  // Only the earliest request is kept, so each reconciliation must request later ones again.
  void request_reconcile(EventQueue& events, JobId job, Millis time) {
    if (time == kNever || (reconcile_time_ <= time && awaits_reconcile(events))) return;
    replace(events, reconcile_, EventKind::kJobReconcile, job, time);
    reconcile_time_ = time;
  }

  void cancel_finish(EventQueue& events) { events.cancel(finish_); }
  void cancel_timeout(EventQueue& events) { events.cancel(timeout_); }
  void cancel_reconcile(EventQueue& events) { events.cancel(reconcile_); }

  [[nodiscard]] bool awaits_reconcile(const EventQueue& events) const {
    return events.is_pending(reconcile_);
  }

 private:
  static void replace(EventQueue& events, EventQueue::Id& timer, EventKind kind, JobId job,
                      Millis time) {
    events.cancel(timer);
    if (time != kNever) timer = events.schedule(time, kind, index_of(job));
  }

  EventQueue::Id finish_ = kNo<EventQueue::Id>;
  EventQueue::Id timeout_ = kNo<EventQueue::Id>;
  EventQueue::Id reconcile_ = kNo<EventQueue::Id>;
  Millis reconcile_time_ = 0;
};

}  // namespace muster
