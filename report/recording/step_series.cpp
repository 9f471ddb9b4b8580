#include "report/recording/step_series.hpp"

#include <algorithm>
#include <numeric>

namespace muster::page {

Millis StepSeries::step_for(Millis end) {
  // Repeated doubling of this step reaches whole minutes.
  Millis step = kMinute / 32;
  while (step * Millis{kMostSteps} < end) step *= 2;
  return step;
}

void StepSeries::advance(Millis now) {
  for (; step_ * Millis{kMostSteps} < now; step_ *= 2) {
    std::vector<double> pairs((integrals_.size() + 1) / 2);
    for (std::size_t i = 0; i < integrals_.size(); ++i) pairs[i / 2] += integrals_[i];
    integrals_ = std::move(pairs);
  }
  while (since_ < now) {
    const Millis index = since_ / step_;
    const Millis until = std::min(now, (index + 1) * step_);
    if (index == std::ssize(integrals_)) integrals_.push_back(0);
    integrals_.back() += level_ * static_cast<double>(until - since_);
    since_ = until;
  }
}

void StepSeries::change(double by, Millis now) {
  advance(now);
  level_ += by;
}

void StepSeries::absorb(StepSeries other, Millis now) {
  other.advance(now);
  change(other.level_, now);
  std::ranges::transform(integrals_, other.integrals_, integrals_.begin(), std::plus());
}

std::vector<double> StepSeries::means(Millis end) const {
  StepSeries whole = *this;
  whole.advance(end);
  Millis left = end;
  for (double& each : whole.integrals_) {
    each /= static_cast<double>(std::min(left, whole.step_));
    left -= whole.step_;
  }
  return whole.integrals_;
}

double StepSeries::integral(Millis end) const {
  return std::accumulate(integrals_.begin(), integrals_.end(),
                         level_ * static_cast<double>(end - since_));
}

}  // namespace muster::page
