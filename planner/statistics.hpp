#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace muster {

// The mean of independent observations, and how sure it is.
class Sample {
 public:
  void add(double value);

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::optional<double> mean() const;
  // Half the width of Student's 95 % interval for the mean. Nothing below two observations.
  [[nodiscard]] std::optional<double> ci95() const;
  // How far from the mean Student's one-sided bound of that confidence lies.
  [[nodiscard]] std::optional<double> margin(double confidence) const;
  // Of one observation. 0 below two.
  [[nodiscard]] double deviation() const;

 private:
  std::int64_t size_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

// Leaves out NaN, which stands for no value.
[[nodiscard]] Sample sample_of(std::span<const double> figures);

// The point that a standard normal variable stays under with that probability, and the reverse.
[[nodiscard]] double normal_quantile(double probability);
[[nodiscard]] double normal_probability(double point);

}  // namespace muster
