#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/quantity.hpp"
#include "base/time.hpp"
#include "scheduler/core/state/ids.hpp"

namespace muster {

// Things that are due at one instant happen in this order, and then schedulers take their turns.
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
  kNodeLaunch,
  kNodeReady,
  kPodsStart,
  kArrival,
  // Controllers.
  kWorkflowStep,
  kQuotaFreed,
  kJobReconcile,
  kAutoscale,
};

struct ScheduledEvent {
  EventKind what;
  // The index of the job, pod, seat, market or workload concerned.
  std::uint32_t subject;
};

// The event queue: by time, then kind, then order of booking. Arrivals go by workload instead, so
// that their order does not hang on when the previous ones came. Record and taking are O(log n).
class EventQueue {
 public:
  enum class Id : std::uint32_t {};

  Id schedule(Millis time, EventKind what, std::uint32_t subject);
  // Cancels the appointment if there is one, and resets `ticket` to kNo.
  // Requires: the appointment has not been taken.
  void cancel(Id& id);

  // kNever if there is none.
  [[nodiscard]] Millis next_time();
  // Requires: next_time() was just called, and gave a time.
  ScheduledEvent take();

  // Of the appointments that were booked long ahead, the next. It may have been cancelled.
  [[nodiscard]] std::optional<ScheduledEvent> foreseen() const {
    return later_.empty() ? std::nullopt : std::optional(later_.front().event());
  }

  // Whether anything is booked besides the comings and goings of nodes.
  [[nodiscard]] bool concerns_jobs() const { return for_jobs_ > 0; }
  [[nodiscard]] static bool concerns_jobs(EventKind what) {
    return what < EventKind::kMarket ||
           (what > EventKind::kNodeReady && what != EventKind::kAutoscale);
  }

 private:
  static constexpr int kBitsOfRank = 56;

  struct Entry {
    Millis time;
    // Its kind, and below that its rank.
    std::uint64_t order;
    Id id;
    std::uint32_t subject;

    [[nodiscard]] ScheduledEvent event() const {
      return {static_cast<EventKind>(order >> kBitsOfRank), subject};
    }
    [[nodiscard]] Int128 key() const { return Int128{time} << 64 | order; }
    // A heap's top is its greatest.
    bool operator<(const Entry& other) const { return key() > other.key(); }
  };
  using Heap = std::vector<Entry>;

  struct Record {
    bool concerns_jobs = false;
    bool cancelled = false;
  };

  [[nodiscard]] Heap& first_heap() {
    return soon_.empty() || (!later_.empty() && soon_.front() < later_.front()) ? later_ : soon_;
  }
  void drop_first(Heap& heap);

  // Most appointments are for the next moments. They need not climb past every job's finish.
  Heap soon_;
  Heap later_;
  Millis last_taken_ = 0;
  Slots<Id, Record> records_;
  std::uint64_t scheduled_ = 0;
  std::int64_t for_jobs_ = 0;
  std::size_t cancelled_ = 0;
};

}  // namespace muster
