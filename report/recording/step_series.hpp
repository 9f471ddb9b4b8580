#pragma once

#include <vector>

#include "base/time.hpp"

namespace muster::page {

// A level that changes over a run, stored as its mean over equal time steps. The steps double in
// length whenever the run outgrows them, so memory is bounded and all series of one run have the
// same steps.
class StepSeries {
 public:
  static constexpr std::size_t kMostSteps = 512;

  [[nodiscard]] static Millis step_for(Millis end);

  // Requires: calls come in order of time.
  void change(double by, Millis now);
  void absorb(StepSeries other, Millis now);

  // The mean level in each step. The last step may be shorter.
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
