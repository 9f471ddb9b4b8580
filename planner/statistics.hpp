#pragma once

#include <cstdint>
#include <optional>

namespace muster {

// The mean of independent observations, and how sure it is.
class Sample {
 public:
  void add(double value);

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::optional<double> mean() const;
  // Half the width of Student's 95 % interval for the mean. Nothing below two observations.
  [[nodiscard]] std::optional<double> ci95() const;

 private:
  std::int64_t size_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

}  // namespace muster
