#pragma once

#include <vector>

#include "base/time.hpp"

namespace muster::page {

// A level that changes over a run, kept as its mean over equal steps. The steps double in length
// whenever the run outgrows them, so a series never grows, and all of one run share their steps.
class Series {
 public:
  static constexpr std::size_t kMostSteps = 512;

  [[nodiscard]] static Millis step_for(Millis end);

  // Calls come in order of time.
  void change(double by, Millis now);
  void absorb(Series other, Millis now);

  // One for each step; the last may be of a shorter time.
  [[nodiscard]] std::vector<double> means(Millis end) const;
  // The level times milliseconds.
  [[nodiscard]] double integral(Millis end) const;

 private:
  void advance(Millis now);

  Millis step_ = step_for(0);
  Millis since_ = 0;
  double level_ = 0;
  std::vector<double> integrals_;
};

}  // namespace muster::page
