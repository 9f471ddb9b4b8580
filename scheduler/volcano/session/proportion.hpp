#pragma once

#include <Eigen/Core>
#include <span>

namespace muster::volcano {

// One figure for each resource in Volcano's own arithmetic: floating point, with extended resources
// in thousandths.
using Floats = Eigen::ArrayXd;

// Volcano takes amounts that differ by less than this as equal.
inline constexpr double kTolerance = 0.1;

// A queue's claim on the cluster in one cycle.
struct Claim {
  int weight = 1;
  Floats request;
  Floats guarantee;
  // Its capability, less what other queues are guaranteed.
  Floats limit;
  Floats deserved;
  bool satisfied = false;
};

// The proportion plugin: fills in `deserved` by dividing `total` by weight, in rounds, among the
// queues that can use more.
void divide_by_weight(const Floats& total, std::span<Claim* const> claims);

}  // namespace muster::volcano
