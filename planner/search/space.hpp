#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "planner/cost_basis.hpp"
#include "planner/search/bounds.hpp"
#include "planner/search/window.hpp"
#include "planner/trials/trial_runner.hpp"

namespace muster::planning {

// What is known of a point without simulating it.
struct Sizing {
  // False where a pool's min would exceed its max.
  bool valid = true;
  // Whether an autoscaler has a say in the cost.
  bool elastic = false;
  // The price of an hour, with autoscaled pools half full.
  double rate = 0;
  // No run costs less, in the terms of Evidence::costs.
  double least_cost = 0;
  // Supply over mean demand, for the scarcest resource.
  double cover = 1;
  // A bound that it breaks. It lives as long as the space.
  const Minimum* unmet = nullptr;
};

// The grid of a plan's variables.
//
// Most variables size a pool. Points that differ only in those form a family, whose inputs are read
// once; the rest is arithmetic, so thousands of points can be judged from one large trace.
class Space {
 public:
  // Throws InputError for a variable that cannot be planned.
  Space(TrialRunner& runner, std::vector<Variable> variables, std::uint64_t seed);

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] CostBasis basis() const { return basis_; }
  [[nodiscard]] std::string short_window() const { return chooser_.short_window(); }
  [[nodiscard]] Window window() const;
  [[nodiscard]] Change change_at(const Point& point) const;
  [[nodiscard]] Sizing size_up(const Point& point);
  // Coordinates in which near points behave alike. The first measures the cover.
  [[nodiscard]] std::vector<double> features(const Point& point);

  // Whether the variable is a pool's count, min or max; and if so, whether that is ever a spot
  // pool.
  [[nodiscard]] bool sizes_a_pool(std::size_t axis) const { return axes_[axis].size != Size::kNo; }
  [[nodiscard]] bool sizes_spot(std::size_t axis) const { return axes_[axis].spot; }
  // Whether it is the max of the only pool that is autoscaled, and more of it saves nothing. In a
  // whole run it can: other nodes stand idle for less long.
  [[nodiscard]] bool caps_the_autoscaler(std::size_t axis) const {
    return axes_[axis].size == Size::kMax && autoscaled_pools_ == 1 && basis_ == CostBasis::kWindow;
  }
  // The point with each pool's size as near as the grid allows to the unchanged scenario's.
  [[nodiscard]] Point sized_as_today(Point point) const;
  // The point that many values further along an axis, if there is such a one.
  [[nodiscard]] std::optional<Point> moved(Point point, std::size_t axis, int steps);

 private:
  enum class Size : std::uint8_t { kNo, kCount, kMin, kMax };

  struct Axis {
    // Nothing unless its path leads into a pool.
    std::optional<PathStep> pool;
    Size size = Size::kNo;
    std::vector<int> nodes;
    bool spot = false;
  };

  struct Pool {
    int least = 0;
    int most = 0;
    // If not, it stays at `least`.
    bool scales = false;
    double price = 0;
    // Whether its least nodes are sure to be paid for throughout.
    bool steady = false;
    std::vector<std::size_t> sized_by;
  };

  struct Family {
    std::vector<Pool> pools;
    Bounds bounds;
    double shortest_run_hours = 0;
  };

  static Axis axis_of(const Variable& variable);
  const Family& family_of(Point point);
  Pool terms_of(const Scenario& scenario, std::size_t index);

  TrialRunner* runner_;
  std::vector<Variable> variables_;
  std::uint64_t seed_;
  std::vector<Axis> axes_;
  std::map<Point, Family> families_;
  CostBasisChooser chooser_;
  CostBasis basis_ = CostBasis::kWindow;
  // The most in any family.
  std::ptrdiff_t autoscaled_pools_ = 0;
};

}  // namespace muster::planning
