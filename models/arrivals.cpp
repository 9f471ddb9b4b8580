#include "models/arrivals.hpp"

#include <algorithm>
#include <cmath>

#include "models/distribution.hpp"
#include "models/overloaded.hpp"

namespace muster {

bool Arrivals::end_by_themselves() const {
  return count || std::holds_alternative<Submissions>(pattern);
}

double Arrivals::expected_before(Millis horizon) const {
  const double hours = to_hours(std::clamp<Millis>(horizon - start, 0, kLongestDuration));
  const double unlimited = std::visit(
      Overloaded{[](const Submissions& known) { return static_cast<double>(known.size()); },
                 [&](const Poisson& poisson) { return poisson.per_hour * hours; },
                 [&](const Every& every) {
                   return every.period == 0 ? HUGE_VAL : hours / to_hours(every.period);
                 },
                 [&](const Calendar& each) { return each.cron.firings_per_day() * hours / 24; }},
      pattern);
  return count ? std::min(unlimited, static_cast<double>(*count)) : unlimited;
}

std::optional<Submission> ArrivalStream::next() {
  if (produced_ == arrivals_->count) return std::nullopt;
  const Submission submission = next_of_pattern();
  if (submission.time > 2 * kLongestDuration) return std::nullopt;
  ++produced_;
  previous_ = submission.time;
  return submission;
}

Submission ArrivalStream::next_of_pattern() {
  const Millis start = arrivals_->start;
  const auto from_list = [&](const Submissions& known) {
    if (produced_ == std::ssize(known)) return Submission{.time = kNever};
    Submission submission = known[produced_];
    submission.time += start;
    return submission;
  };
  const auto from_poisson = [&](const Poisson& poisson) {
    if (poisson.per_hour == 0) return Submission{.time = kNever};
    poisson_clock_ += draw_unit_exponential(random_) * kHour / poisson.per_hour;
    if (poisson_clock_ > static_cast<double>(kLongestDuration)) return Submission{.time = kNever};
    return Submission{.time = start + static_cast<Millis>(poisson_clock_)};
  };
  const auto from_period = [&](const Every& every) {
    return Submission{.time = start + produced_ * every.period};
  };
  const auto from_calendar = [&](const Calendar& calendar) {
    const Millis from = calendar.epoch + std::max(start, previous_ + 1);
    return Submission{.time = calendar.cron.next(from) - calendar.epoch};
  };
  return std::visit(Overloaded{from_list, from_poisson, from_period, from_calendar},
                    arrivals_->pattern);
}

}  // namespace muster
