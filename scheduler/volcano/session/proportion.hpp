#pragma once

#include <Eigen/Core>
#include <limits>
#include <span>

namespace muster::volcano {

// One figure for each resource in Volcano's own arithmetic: floating point, with extended resources
// in thousandths.
using Floats = Eigen::ArrayXd;

// Volcano takes amounts that differ by less than this as equal.
inline constexpr double kTolerance = 0.1;

inline constexpr double kUnlimited = std::numeric_limits<double>::max();

// The proportion plugin's queueAttr: what a queue requests and deserves in one cycle.
struct QueueAttr {
  int weight = 1;
  Floats request;
  Floats guarantee;
  // Volcano's realCapability: the queue's capability, capped by what the other queues' guarantees
  // leave.
  Floats limit;
  Floats deserved;
  bool satisfied = false;
};

// The proportion plugin: fills in `deserved` by dividing `total` by weight, in rounds, among the
// queues that can use more.
void divide_by_weight(const Floats& total, std::span<QueueAttr* const> attrs);

}  // namespace muster::volcano
