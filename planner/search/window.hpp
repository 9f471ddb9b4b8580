#pragma once

#include <vector>

#include "models/scenario/experiment.hpp"

namespace muster::planning {

// For each variable, an index into its values.
using Point = std::vector<int>;

// The part of a grid that is searched at one time. A large grid is first seen in long strides, and
// then in ever shorter ones around the best point.
class Window {
 public:
  // Each combination of the variables that are not `cheap` costs a reading of the inputs, so those
  // get fewer values. Throws InputError if lists that cannot be thinned make too many points.
  Window(const std::vector<Variable>& variables, const std::vector<bool>& cheap);

  [[nodiscard]] std::vector<Point> points() const;
  // Whether it leaves out no point of the grid; and none between its own.
  [[nodiscard]] bool whole() const;
  [[nodiscard]] bool fine() const;
  void close_in_on(const Point& centre);

 private:
  // Runs down from `top`.
  struct Side {
    int size = 1;
    int top = 0;
    int stride = 1;
    int count = 1;
  };

  std::vector<Side> sides_;
};

}  // namespace muster::planning
