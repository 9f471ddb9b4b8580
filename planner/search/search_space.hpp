#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "planner/cost_basis.hpp"
#include "planner/search/capacity_bounds.hpp"
#include "planner/search/subgrid.hpp"
#include "planner/trials/trial_runner.hpp"

namespace muster::planning {

// What is known of a point without simulating it.
struct PoolSizing {
  // False where a pool's min would exceed its max.
  bool valid = true;
  // Whether any pool is autoscaled, which makes the cost depend on the run.
  bool autoscaled = false;
  // The price of an hour, with each autoscaled pool midway between its min and max.
  double hourly_price = 0;
  // A lower bound on the cost of any run, in the unit of PointEvaluation::costs.
  double least_cost = 0;
  // The price of an hour without any commitment, and the number of nodes, with each pool at its
  // smallest.
  double least_usage = 0;
  std::int64_t least_nodes = 0;
  // Supply over mean demand, for the scarcest resource.
  double supply_ratio = 1;
  // A capacity bound that the point breaks, or null. It lives as long as the search space.
  const CapacityConstraint* unmet = nullptr;
};

// The grid of a plan's variables.
//
// Most variables size a pool. Points that differ only in those share a Configuration, whose inputs
// are read once. The rest is arithmetic, so thousands of points can be sized from one large trace.
class SearchSpace {
 public:
  // Throws InputError for a variable that cannot be planned.
  SearchSpace(TrialRunner& runner, std::vector<PlanVariable> variables, std::uint64_t seed);

  [[nodiscard]] const std::vector<PlanVariable>& variables() const { return variables_; }
  [[nodiscard]] CostBasis basis() const { return basis_; }
  [[nodiscard]] std::string short_window() const { return chooser_.short_window(); }
  [[nodiscard]] Subgrid subgrid() const;
  [[nodiscard]] VariantChange change_at(const Point& point) const;
  [[nodiscard]] PoolSizing sizing_of(const Point& point);
  // The point's inputs to the Gaussian processes. The first is the log of the supply ratio.
  [[nodiscard]] std::vector<double> features(const Point& point);

  // Whether the variable is a pool's count, min or max; and if so, whether that is ever a spot
  // pool.
  [[nodiscard]] bool sizes_a_pool(std::size_t axis) const { return axes_[axis].size != Size::kNo; }
  [[nodiscard]] bool sizes_spot(std::size_t axis) const { return axes_[axis].spot; }
  // Whether the variable is part of a commitment, which changes the bill and nothing else.
  [[nodiscard]] bool sets_a_commitment(std::size_t axis) const {
    return axes_[axis].of_commitments;
  }
  // Whether the variable is the max of the only autoscaled pool, and raising it saves nothing. If
  // the cost is that of a whole run it can save, because other nodes are idle for less long.
  [[nodiscard]] bool caps_the_autoscaler(std::size_t axis) const {
    return axes_[axis].size == Size::kMax && autoscaled_pools_ == 1 && basis_ == CostBasis::kWindow;
  }
  // The point with each pool's size as near as the grid allows to the unchanged scenario's.
  [[nodiscard]] Point sized_as_today(Point point) const;
  // The point `steps` values further along an axis, if it exists and is valid.
  [[nodiscard]] std::optional<Point> moved(Point point, std::size_t axis, int steps);

 private:
  enum class Size : std::uint8_t { kNo, kCount, kMin, kMax };

  struct Axis {
    // Unset unless the variable's path leads into a pool.
    std::optional<PathStep> pool;
    Size size = Size::kNo;
    std::vector<int> nodes;
    bool spot = false;
    bool of_commitments = false;
  };

  struct Pool {
    int least = 0;
    int most = 0;
    // Whether the pool is autoscaled. If not, it stays at `least`.
    bool scales = false;
    double price = 0;
    // The part of the price that a commitment can cover.
    double coverable_price = 0;
    // So many of its nodes have their own price, which no commitment lowers.
    int committed = 0;
    // Whether the pool's `least` nodes are sure to be paid for throughout the run.
    bool steady = false;
    std::vector<std::size_t> sized_by;
    // Set for a rack, which holds up to `least` of its pool's nodes after so many.
    std::optional<int> nodes_before;
  };

  // What is common to the points that differ only in pool sizes.
  struct Configuration {
    std::vector<Pool> pools;
    CapacityBounds bounds;
    double shortest_run_hours = 0;
    CommitmentOrder commitments;
  };

  static Axis axis_of(const PlanVariable& variable);
  const Configuration& configuration_of(Point point);
  Pool pool_of(const Scenario& scenario, std::size_t index);

  TrialRunner* runner_;
  std::vector<PlanVariable> variables_;
  std::uint64_t seed_;
  std::vector<Axis> axes_;
  std::map<Point, Configuration> configurations_;
  CostBasisChooser chooser_;
  CostBasis basis_ = CostBasis::kWindow;
  // The largest number in any configuration.
  std::ptrdiff_t autoscaled_pools_ = 0;
};

}  // namespace muster::planning
