#include "planner/search/subgrid.hpp"

#include <algorithm>
#include <utility>

namespace muster::planning {
namespace {

constexpr double kMostPoints = 20'000;
constexpr double kMostConfigurations = 200;
// The limits may be exceeded by this factor when no variable can be subsampled any further.
constexpr double kOverrun = 10;
constexpr int kFewestValues = 5;

}  // namespace

Subgrid::Subgrid(const std::vector<PlanVariable>& variables, const std::vector<bool>& cheap) {
  for (const PlanVariable& each : variables)
    ranges_.push_back({each.size(), each.size() - 1, 1, each.size()});
  for (const bool all : {false, true}) {
    const double most = all ? kMostPoints : kMostConfigurations;
    while (true) {
      double points = 1;
      AxisRange* longest = nullptr;
      for (std::size_t axis = 0; axis < ranges_.size(); ++axis) {
        if (cheap[axis] && !all) continue;
        AxisRange& range = ranges_[axis];
        points *= range.count;
        const int to_beat = longest != nullptr ? longest->count : kFewestValues;
        if (variables[axis].ordered && range.count > to_beat) longest = &range;
      }
      if (points <= most * (longest != nullptr ? 1 : kOverrun)) break;
      if (longest == nullptr) {
        throw InputError(variables.back().origin, "these variables have too many combinations",
                         "vary fewer at once");
      }
      longest->stride *= 2;
      longest->count = longest->top / longest->stride + 1;
    }
  }
}

std::vector<Point> Subgrid::points() const {
  std::vector<Point> points(1);
  for (const AxisRange& range : ranges_) {
    for (const Point& stem : std::exchange(points, {})) {
      for (int step = range.count - 1; step >= 0; --step) {
        const int index = range.top - step * range.stride;
        if (index >= 0) points.emplace_back(stem).push_back(index);
      }
    }
  }
  return points;
}

bool Subgrid::covers_grid() const {
  return std::ranges::all_of(ranges_,
                             [](const AxisRange& range) { return range.count == range.size; });
}

bool Subgrid::has_unit_strides() const {
  return std::ranges::all_of(ranges_, [](const AxisRange& range) { return range.stride == 1; });
}

void Subgrid::refine_around(const Point& centre) {
  for (std::size_t axis = 0; axis < ranges_.size(); ++axis) {
    AxisRange& range = ranges_[axis];
    if (range.count == range.size) continue;
    range.stride = std::max(1, range.stride / std::clamp(range.count / 8, 2, 16));
    const int above = std::min(range.count / 2, (range.size - 1 - centre[axis]) / range.stride);
    range.top = centre[axis] + above * range.stride;
  }
}

}  // namespace muster::planning
