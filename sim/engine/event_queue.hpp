#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/quantity.hpp"
#include "base/time.hpp"
#include "scheduler/core/state/ids.hpp"

namespace muster {

// The events of one instant are handled in this order, and then the schedulers run their cycles.
enum class EventKind : std::uint8_t {
  // Endings and node changes. A job that finishes as its node is lost has finished.
  kCompletionDone,
  kJobFinish,
  kJobTimeout,
  kPodGone,
  kPodEviction,
  kScript,
  kMarket,
  kNodeNotice,
  kNodeLoss,
  kNodeFault,
  kDomainFault,
  kFaultDetected,
  kNodeRepaired,
  kNodeLaunch,
  kNodeReady,
  kPodsStart,
  kArrival,
  // Controllers.
  kServiceStep,
  kWorkflowStep,
  kQuotaFreed,
  kJobReconcile,
  kAutoscale,
};

struct ScheduledEvent {
  EventKind what;
  // The index of the job, pod, node slot, market, domain or workload concerned.
  std::uint32_t subject;
};

// Orders events by time, then kind, then order of scheduling. Arrivals are ordered by workload
// instead, so that their order does not depend on when the previous arrivals came. Scheduling and
// taking an event are O(log n).
class EventQueue {
 public:
  // Identifies one scheduled event. It is safe to use after that event has been taken.
  enum class Id : std::uint64_t {};

  Id schedule(Millis time, EventKind what, std::uint32_t subject);
  [[nodiscard]] bool is_pending(Id id) const { return id != kNo<Id> && id == id_of(record_of(id)); }
  // Cancels the event if it is still pending, and resets `id` to kNo.
  void cancel(Id& id);

  // Returns kNever if no event is pending.
  [[nodiscard]] Millis next_time();
  // Whether the next event is at `time`, and ends a completion, a job or a pod.
  [[nodiscard]] bool has_ending_at(Millis time) {
    return next_time() == time && first_heap().front().event().what <= EventKind::kPodGone;
  }
  // Removes and returns the next event, if that event is scheduled for `time`.
  [[nodiscard]] std::optional<ScheduledEvent> take_at(Millis time);

  // The next of the events that were scheduled long ahead, as a hint for prefetching. The event may
  // have been cancelled.
  [[nodiscard]] std::optional<ScheduledEvent> peek_later() const {
    return later_.empty() ? std::nullopt : std::optional(later_.front().event());
  }

  // Whether any event is pending other than those of nodes, markets and the autoscaler.
  [[nodiscard]] bool concerns_jobs() const { return for_jobs_ > 0; }
  [[nodiscard]] static bool concerns_jobs(EventKind what) {
    return what < EventKind::kMarket ||
           (what > EventKind::kNodeReady && what != EventKind::kAutoscale);
  }

 private:
  static constexpr int kBitsOfRank = 56;

  enum class RecordId : std::uint32_t {};

  struct Entry {
    Millis time;
    // The event's kind in the high bits, and its rank in the low bits.
    std::uint64_t order;
    RecordId id;
    std::uint32_t subject;

    [[nodiscard]] ScheduledEvent event() const {
      return {static_cast<EventKind>(order >> kBitsOfRank), subject};
    }
    [[nodiscard]] Int128 key() const { return Int128{time} << 64 | order; }
    // Reversed, because a standard heap has its greatest element on top.
    bool operator<(const Entry& other) const { return key() > other.key(); }
  };
  using Heap = std::vector<Entry>;

  struct Record {
    bool concerns_jobs = false;
    bool cancelled = false;
    // How many events have been taken from this record. It tells a stale Id from a current one.
    std::uint32_t generation = 0;
  };

  [[nodiscard]] static RecordId record_of(Id id) {
    return static_cast<RecordId>(static_cast<std::uint32_t>(id));
  }
  [[nodiscard]] Id id_of(RecordId record) const {
    return static_cast<Id>(std::uint64_t{records_[record].generation} << 32 | index_of(record));
  }
  [[nodiscard]] Heap& first_heap() {
    return soon_.empty() || (!later_.empty() && soon_.front() < later_.front()) ? later_ : soon_;
  }
  void drop_first(Heap& heap);

  // Most events are for the near future. A separate heap saves sifting them past every job's
  // finish.
  Heap soon_;
  Heap later_;
  Millis last_taken_ = 0;
  Slots<RecordId, Record> records_;
  std::uint64_t scheduled_ = 0;
  std::int64_t for_jobs_ = 0;
  std::size_t cancelled_ = 0;
};

}  // namespace muster
