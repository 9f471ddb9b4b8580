#include "models/job/arrivals.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/distribution.hpp"
#include "base/overloaded.hpp"

namespace muster {
namespace {

// The time at which a clock that runs at the pace of `cycle` has advanced by `gap` since `time`.
double through_cycle(const std::vector<double>& cycle, double time, double gap) {
  const double period = static_cast<double>(cycle.size()) * kHour;
  if (gap > static_cast<double>(kLongestDuration)) return time + gap;
  time += std::floor(gap / period) * period;
  gap = std::fmod(gap, period);
  for (auto hour = static_cast<std::size_t>(time / kHour);; ++hour) {
    const double pace = cycle[hour % cycle.size()];
    const double end = static_cast<double>(hour + 1) * kHour;
    if (gap < (end - time) * pace) return time + gap / pace;
    gap -= (end - time) * pace;
    time = end;
  }
}

}  // namespace

bool Arrivals::end_by_themselves() const {
  return count || std::holds_alternative<Submissions>(pattern);
}

double Arrivals::expected_before(Millis horizon) const {
  const double hours = to_hours(std::clamp<Millis>(horizon - start, 0, kLongestDuration));
  const double unlimited = std::visit(
      Overloaded{
          [](const Submissions& known) { return static_cast<double>(known.size()); },
          [&](const Poisson& poisson) { return poisson.per_hour * hours; },
          [&](const Periodic& every) {
            return every.period == 0 ? HUGE_VAL : hours / to_hours(every.period);
          },
          [&](const CronArrivals& each) { return each.cron.firings_per_day() * hours / 24; }},
      pattern);
  return count ? std::min(unlimited, static_cast<double>(*count)) : unlimited;
}

std::optional<Submission> ArrivalGenerator::next() {
  if (produced_ == arrivals_->count) return std::nullopt;
  const Submission submission = next_of_pattern();
  if (submission.time > 2 * kLongestDuration) return std::nullopt;
  ++produced_;
  previous_ = submission.time;
  return submission;
}

Millis ArrivalGenerator::next_of(const Poisson& poisson) {
  if (poisson.per_hour == 0) return kNever;
  if (left_in_burst_ > 0) {
    --left_in_burst_;
    return previous_;
  }
  double gap = draw_unit_exponential(random_) * kHour / poisson.per_hour;
  if (const std::vector<int>& sizes = poisson.bursts; !sizes.empty()) {
    if (mean_burst_ == 0)
      mean_burst_ =
          std::reduce(sizes.begin(), sizes.end(), 0.0) / static_cast<double>(sizes.size());
    gap *= mean_burst_;
    left_in_burst_ = sizes[random_() % sizes.size()] - 1;
  }
  const auto offset = static_cast<double>(poisson.phase + arrivals_->start);
  poisson_clock_ = poisson.cycle.empty()
                       ? poisson_clock_ + gap
                       : through_cycle(poisson.cycle, poisson_clock_ + offset, gap) - offset;
  if (poisson_clock_ > static_cast<double>(kLongestDuration)) return kNever;
  return arrivals_->start + static_cast<Millis>(poisson_clock_);
}

Submission ArrivalGenerator::next_of_pattern() {
  const Millis start = arrivals_->start;
  const auto from_list = [&](const Submissions& known) {
    if (produced_ == std::ssize(known)) return Submission{.time = kNever};
    Submission submission = known[produced_];
    submission.time += start;
    return submission;
  };
  const auto from_poisson = [&](const Poisson& each) { return Submission{.time = next_of(each)}; };
  const auto from_period = [&](const Periodic& every) {
    return Submission{.time = start + produced_ * every.period};
  };
  const auto from_calendar = [&](const CronArrivals& calendar) {
    const Millis from = calendar.epoch + std::max(start, previous_ + 1);
    return Submission{.time = calendar.cron.next(from) - calendar.epoch};
  };
  return std::visit(Overloaded{from_list, from_poisson, from_period, from_calendar},
                    arrivals_->pattern);
}

}  // namespace muster
