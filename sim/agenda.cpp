#include "sim/agenda.hpp"

#include <algorithm>
#include <utility>

namespace muster {

Agenda::Ticket Agenda::book(Millis time, Due what, std::uint32_t subject) {
  const Ticket ticket = bookings_.acquire();
  bookings_[ticket] = {.concerns_jobs = concerns_jobs(what)};
  const std::uint64_t rank = what == Due::kArrival ? subject : ++booked_;
  Heap& heap = time <= last_taken_ + kMinute ? soon_ : later_;
  heap.push_back({time, (static_cast<std::uint64_t>(what) << kBitsOfRank) | rank, ticket, subject});
  std::push_heap(heap.begin(), heap.end());
  for_jobs_ += concerns_jobs(what) ? 1 : 0;
  return ticket;
}

void Agenda::cancel(Ticket& ticket) {
  if (ticket == kNo<Ticket>) return;
  Booking& booking = bookings_[std::exchange(ticket, kNo<Ticket>)];
  booking.cancelled = true;
  for_jobs_ -= booking.concerns_jobs ? 1 : 0;
  if (++cancelled_ * 2 <= bookings_.in_use()) return;

  // Far-off timeouts would otherwise pile up, one for every job that ever ran.
  for (Heap* heap : {&soon_, &later_}) {
    std::erase_if(*heap, [&](const Entry& entry) {
      if (bookings_[entry.ticket].cancelled) bookings_.release(entry.ticket);
      return bookings_[entry.ticket].cancelled;
    });
    std::make_heap(heap->begin(), heap->end());
  }
  cancelled_ = 0;
}

Millis Agenda::next_time() {
  for (;; --cancelled_) {
    Heap& heap = first_heap();
    if (heap.empty()) return kNever;
    if (!bookings_[heap.front().ticket].cancelled) return heap.front().time;
    drop_first(heap);
  }
}

Appointment Agenda::take() {
  Heap& heap = first_heap();
  const Appointment appointment = heap.front().appointment();
  last_taken_ = heap.front().time;
  for_jobs_ -= concerns_jobs(appointment.what) ? 1 : 0;
  drop_first(heap);
  return appointment;
}

void Agenda::drop_first(Heap& heap) {
  bookings_.release(heap.front().ticket);
  std::pop_heap(heap.begin(), heap.end());
  heap.pop_back();
}

}  // namespace muster
