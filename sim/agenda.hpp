#pragma once

#include <cstdint>
#include <vector>

#include "models/time.hpp"
#include "scheduler/ids.hpp"

namespace muster {

// Things that are due at one instant happen in this order, and then schedulers take their turns.
enum class Due : std::uint8_t {
  // Endings and node changes. A job that finishes as its node is lost has finished.
  kPieceDone,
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

struct Appointment {
  Due what;
  // The index of the job, pod, seat, market or workload concerned.
  std::uint32_t subject;
};

// The event queue: by time, then kind, then order of booking. Arrivals go by workload instead, so
// that their order does not hang on when the previous ones came. Booking and taking are O(log n).
class Agenda {
 public:
  enum class Ticket : std::uint32_t {};

  Ticket book(Millis time, Due what, std::uint32_t subject);
  // Cancels the appointment if there is one, and resets `ticket` to kNo.
  // Requires: the appointment has not been taken.
  void cancel(Ticket& ticket);

  // kNever if there is none.
  [[nodiscard]] Millis next_time();
  // Requires: next_time() was just called, and gave a time.
  Appointment take();

  // Whether anything is booked besides the comings and goings of nodes.
  [[nodiscard]] bool concerns_jobs() const { return for_jobs_ > 0; }
  [[nodiscard]] static bool concerns_jobs(Due what) {
    return what < Due::kMarket || (what > Due::kNodeReady && what != Due::kAutoscale);
  }

 private:
  struct Entry {
    Millis time;
    std::uint64_t order;
    Ticket ticket;

    // The heap's top is its greatest.
    bool operator<(const Entry& other) const {
      return time != other.time ? time > other.time : order > other.order;
    }
  };

  struct Booking {
    Appointment appointment{};
    bool cancelled = false;
  };

  void drop_first();

  std::vector<Entry> heap_;
  Slots<Ticket, Booking> bookings_;
  std::uint64_t booked_ = 0;
  std::int64_t for_jobs_ = 0;
  std::size_t cancelled_ = 0;
};

}  // namespace muster
