#pragma once

#include <vector>

#include "models/scenario/experiment.hpp"

namespace muster::planning {

// For each variable, an index into its values.
using Point = std::vector<int>;

// The part of the grid that is searched at one time. A large grid is first sampled with long
// strides, and then with ever shorter ones around the best point.
class Subgrid {
 public:
  // Each combination of the variables that are not `cheap` needs the inputs to be read again, so
  // those variables get fewer values. Throws InputError if unordered lists, which cannot be
  // subsampled, make too many points.
  Subgrid(const std::vector<PlanVariable>& variables, const std::vector<bool>& cheap);

  [[nodiscard]] std::vector<Point> points() const;
  // Whether the subgrid has every point of the grid, and whether every stride is 1.
  [[nodiscard]] bool covers_grid() const;
  [[nodiscard]] bool has_unit_strides() const;
  void refine_around(const Point& centre);

 private:
  // `count` indices of one variable, from `top` downwards in steps of `stride`.
  struct AxisRange {
    int size = 1;
    int top = 0;
    int stride = 1;
    int count = 1;
  };

  std::vector<AxisRange> ranges_;
};

}  // namespace muster::planning
