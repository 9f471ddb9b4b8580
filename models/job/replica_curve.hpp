#pragma once

#include <map>

#include "base/diagnostics.hpp"
#include "base/time.hpp"

namespace muster {

// How many replicas a service wants in the course of every day.
struct ReplicaCurve {
  // By the time of day from which the number holds. The last holds past midnight. Never empty.
  std::map<Millis, int> steps;
  Origin origin;
  // The time of day at time 0.
  Millis phase = 0;

  [[nodiscard]] int at(Millis time) const;
  // The first step after `time`, or kNever if the number is constant.
  [[nodiscard]] Millis next_step(Millis time) const;
  [[nodiscard]] int peak() const;
};

}  // namespace muster
