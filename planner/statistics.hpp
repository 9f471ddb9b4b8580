#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace muster {

// The running mean and variance of independent observations, with confidence intervals.
class SampleStatistics {
 public:
  void add(double value);

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::optional<double> mean() const;
  // Half the width of Student's 95 % interval for the mean. Nothing below two observations.
  [[nodiscard]] std::optional<double> ci95() const;
  // How far from the mean Student's one-sided bound of that confidence lies.
  [[nodiscard]] std::optional<double> margin(double confidence) const;
  // The sample standard deviation. 0 with fewer than two observations.
  [[nodiscard]] double deviation() const;

 private:
  std::int64_t size_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

// Leaves out NaN, which stands for no value.
[[nodiscard]] SampleStatistics sample_of(std::span<const double> figures);

// The standard normal distribution's quantile function and cumulative distribution function.
[[nodiscard]] double normal_quantile(double probability);
[[nodiscard]] double normal_probability(double point);

}  // namespace muster
