#include "planner/search/window.hpp"

#include <algorithm>
#include <utility>

namespace muster::planning {
namespace {

constexpr double kMostPoints = 20'000;
constexpr double kMostReadings = 200;
// What is put up with where no variable can be thinned any further.
constexpr double kOverrun = 10;
constexpr int kFewestValues = 5;

}  // namespace

Window::Window(const std::vector<Variable>& variables, const std::vector<bool>& cheap) {
  for (const Variable& each : variables)
    sides_.push_back({each.size(), each.size() - 1, 1, each.size()});
  for (const bool all : {false, true}) {
    const double most = all ? kMostPoints : kMostReadings;
    while (true) {
      double points = 1;
      Side* longest = nullptr;
      for (std::size_t axis = 0; axis < sides_.size(); ++axis) {
        if (cheap[axis] && !all) continue;
        Side& side = sides_[axis];
        points *= side.count;
        const int to_beat = longest != nullptr ? longest->count : kFewestValues;
        if (variables[axis].ordered && side.count > to_beat) longest = &side;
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

std::vector<Point> Window::points() const {
  std::vector<Point> points(1);
  for (const Side& side : sides_) {
    for (const Point& stem : std::exchange(points, {})) {
      for (int step = side.count - 1; step >= 0; --step) {
        const int index = side.top - step * side.stride;
        if (index >= 0) points.emplace_back(stem).push_back(index);
      }
    }
  }
  return points;
}

bool Window::whole() const {
  return std::ranges::all_of(sides_, [](const Side& side) { return side.count == side.size; });
}

bool Window::fine() const {
  return std::ranges::all_of(sides_, [](const Side& side) { return side.stride == 1; });
}

void Window::close_in_on(const Point& centre) {
  for (std::size_t axis = 0; axis < sides_.size(); ++axis) {
    Side& side = sides_[axis];
    if (side.count == side.size) continue;
    side.stride = std::max(1, side.stride / std::clamp(side.count / 8, 2, 16));
    const int above = std::min(side.count / 2, (side.size - 1 - centre[axis]) / side.stride);
    side.top = centre[axis] + above * side.stride;
  }
}

}  // namespace muster::planning
