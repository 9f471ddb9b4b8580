#include "sim/agenda.hpp"

#include <algorithm>
#include <utility>

namespace muster {

Agenda::Ticket Agenda::book(Millis time, Due what, std::uint32_t subject) {
  const Ticket ticket = bookings_.acquire();
  bookings_[ticket] = {.appointment = {what, subject}};
  const std::uint64_t rank = what == Due::kArrival ? subject : ++booked_;
  heap_.push_back({time, (static_cast<std::uint64_t>(what) << 56) | rank, ticket});
  std::push_heap(heap_.begin(), heap_.end());
  for_jobs_ += concerns_jobs(what) ? 1 : 0;
  return ticket;
}

void Agenda::cancel(Ticket& ticket) {
  if (ticket == kNo<Ticket>) return;
  Booking& booking = bookings_[std::exchange(ticket, kNo<Ticket>)];
  booking.cancelled = true;
  for_jobs_ -= concerns_jobs(booking.appointment.what) ? 1 : 0;
  if (++cancelled_ * 2 <= heap_.size()) return;

  // Far-off timeouts would otherwise pile up, one for every job that ever ran.
  std::erase_if(heap_, [&](const Entry& entry) {
    if (bookings_[entry.ticket].cancelled) bookings_.release(entry.ticket);
    return bookings_[entry.ticket].cancelled;
  });
  std::make_heap(heap_.begin(), heap_.end());
  cancelled_ = 0;
}

Millis Agenda::next_time() {
  for (; !heap_.empty() && bookings_[heap_.front().ticket].cancelled; --cancelled_) drop_first();
  return heap_.empty() ? kNever : heap_.front().time;
}

Appointment Agenda::take() {
  const Appointment appointment = bookings_[heap_.front().ticket].appointment;
  for_jobs_ -= concerns_jobs(appointment.what) ? 1 : 0;
  drop_first();
  return appointment;
}

void Agenda::drop_first() {
  bookings_.release(heap_.front().ticket);
  std::pop_heap(heap_.begin(), heap_.end());
  heap_.pop_back();
}

}  // namespace muster
