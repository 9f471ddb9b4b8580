#include "planner/statistics.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>

namespace muster {

// Welford's method, under which equal observations give their exact value and no spread.
void SampleStatistics::add(double value) {
  const double step = value - mean_;
  mean_ += step / static_cast<double>(++size_);
  squares_ += step * (value - mean_);
}

std::optional<double> SampleStatistics::mean() const {
  return size_ > 0 ? std::optional(mean_) : std::nullopt;
}

std::optional<double> SampleStatistics::ci95() const { return margin(0.975); }

std::optional<double> SampleStatistics::margin(double confidence) const {
  if (size_ < 2) return std::nullopt;
  if (squares_ == 0) return 0;
  const auto size = static_cast<double>(size_);
  const double t = boost::math::quantile(boost::math::students_t(size - 1), confidence);
  return t * std::sqrt(squares_ / (size - 1) / size);
}

double SampleStatistics::deviation() const {
  return size_ < 2 ? 0 : std::sqrt(squares_ / static_cast<double>(size_ - 1));
}

SampleStatistics sample_of(std::span<const double> figures) {
  SampleStatistics sample;
  for (const double figure : figures) {
    if (!std::isnan(figure)) sample.add(figure);
  }
  return sample;
}

double normal_quantile(double probability) {
  return boost::math::quantile(boost::math::normal(), probability);
}

double normal_probability(double point) { return std::erfc(-point / std::numbers::sqrt2) / 2; }

}  // namespace muster
