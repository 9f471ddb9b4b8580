#pragma once

#include <cstddef>
#include <vector>

#include "scheduler/core/state/cluster.hpp"

namespace muster {

class Autoscaler;

// For each pool: how many nodes it has, and how many more an autoscaler thinks are to be had.
struct Census {
  std::vector<int> sizes;
  std::vector<int> obtainable;
};

// Plays the autoscaler's scale-ups on a copy of the cluster, with every market at its best.
class Forecast {
 public:
  // With no autoscaler nothing grows.
  explicit Forecast(const Autoscaler* autoscaler = nullptr);

  // Adds the nodes that the pending pods call for next. Returns whether there were any.
  bool grow(Cluster& cluster);

  // The pool of each node that it has added.
  [[nodiscard]] const std::vector<std::size_t>& added() const { return added_; }
  [[nodiscard]] const Census& census() const { return census_; }

 private:
  const Autoscaler* autoscaler_;
  Census census_;
  std::vector<std::size_t> added_;
  int rounds_ = 0;
};

}  // namespace muster
