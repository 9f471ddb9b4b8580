#include "planner/search/search_space.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "base/disclosure.hpp"
#include "base/text.hpp"
#include "models/cloud/auto_mode.hpp"
#include "models/kube/racks.hpp"
#include "planner/search/point_evaluation.hpp"

namespace muster::planning {
namespace {

// Whether the path's step names `pools[index]`, or the pool of which that is a rack.
bool names_pool(const PathStep& step, const std::vector<NodePool>& pools, std::size_t index) {
  if (!pools[index].kind.name.empty()) return false;
  if (step.kind != PathStep::Kind::kIndex)
    return step.kind == PathStep::Kind::kEvery || step.name == pools[index].name;
  const auto listed =
      std::ranges::count(std::span(pools).first(index + 1), 0, &NodePool::nodes_before);
  return step.index + 1 == static_cast<std::size_t>(listed);
}

// The bill for an hour in which no node comes or goes.
class HourOfNodes {
 public:
  // Called for each pool in turn.
  void add_pool(double nodes, int committed, double price, double coverable_price) {
    const double at_own_price = std::min<double>(nodes, committed);
    uncoverable_ += at_own_price * price + (nodes - at_own_price) * (price - coverable_price);
    usage_.push_back((nodes - at_own_price) * coverable_price);
  }

  [[nodiscard]] double cost(const CommitmentOrder& commitments) const {
    return uncoverable_ + commitments.cost_of_hour(usage_);
  }

 private:
  double uncoverable_ = 0;
  std::vector<double> usage_;
};

Millis shortest_run(const Scenario& scenario) {
  Millis last = 0;
  for (const Workload& workload : scenario.workloads) {
    const auto* known = std::get_if<Submissions>(&workload.arrivals.pattern);
    if (known == nullptr || known->empty() || workload.arrivals.count) continue;
    last = std::max(last, known->back().time);
  }
  return scenario.horizon.value_or(last);
}

}  // namespace

SearchSpace::SearchSpace(TrialRunner& runner, std::vector<PlanVariable> variables,
                         std::uint64_t seed)
    : runner_(&runner), variables_(std::move(variables)), seed_(seed) {
  std::set<std::string> paths;
  for (const PlanVariable& variable : variables_) {
    if (!paths.insert(variable.path).second) {
      throw InputError(variable.origin, variable.path + " is varied twice", "keep one of them");
    }
    axes_.push_back(axis_of(variable));
  }
  // Loading every configuration shows which pools are spot, and which cost basis is fair to them
  // all.
  for (const Point& point : subgrid().points()) configuration_of(point);
  chooser_.include(*runner.compiled({}));
  basis_ = chooser_.basis();
}

SearchSpace::Axis SearchSpace::axis_of(const PlanVariable& variable) {
  const Path path = parse_path(variable.path, variable.origin);
  const std::string& top = path.front().name;
  if (top == "objectives" || top == "plan" || top == "variants" || top == "growth") {
    throw InputError(variable.origin, top + " is part of the question, and cannot be planned",
                     "sweep it with muster compare, or --set it");
  }
  Axis axis{.of_commitments = top == "commitments"};
  if (top != "nodePools") return axis;
  axis.pool = path.size() < 2 ? PathStep{PathStep::Kind::kEvery} : path[1];
  const std::map<std::string, Size> sizes = {
      {"count", Size::kCount}, {"min", Size::kMin}, {"max", Size::kMax}};
  if (path.size() != 3 || !sizes.contains(path[2].name)) return axis;
  for (const std::string& value : variable.values) {
    const std::int64_t nodes = parse_integer(value).value_or(-1);
    if (nodes < 0 || nodes > limits::kNodes) {
      throw InputError(variable.origin, value_part(value) + " is no number of nodes",
                       "give whole numbers from 0 to " + std::to_string(limits::kNodes));
    }
    axis.nodes.push_back(static_cast<int>(nodes));
  }
  axis.size = sizes.at(path[2].name);
  return axis;
}

Subgrid SearchSpace::subgrid() const {
  std::vector<bool> cheap(axes_.size());
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) cheap[axis] = sizes_a_pool(axis);
  return {variables_, cheap};
}

VariantChange SearchSpace::change_at(const Point& point) const {
  VariantChange change;
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    change.set.push_back(variables_[axis].at(point[axis]));
  }
  return change;
}

SearchSpace::Pool SearchSpace::pool_of(const Scenario& scenario, std::size_t index) {
  const NodePool& pool = scenario.pools[index];
  // A market or a script can take nodes away, and off the bill.
  const bool sure = !pool.market && scenario.events.empty();
  const bool scales = scenario.autoscaling.scales(pool);
  Pool terms{pool.count,
             pool.max.value_or(limits::kNodes),
             scales,
             pool.price_per_hour.value_or(0),
             price_without_fee(pool),
             pool.committed,
             sure};
  if (pool.topology) terms.nodes_before = pool.nodes_before;
  if (scales && !pool.price_per_hour) {
    throw InputError(pool.origin,
                     "autoscaled pool " + in_quotes(pool.name) +
                         " has no price, so a plan would move the work there for nothing",
                     "give it a pricePerHour");
  }
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    if (!axes_[axis].pool || !names_pool(*axes_[axis].pool, scenario.pools, index)) continue;
    if (!pool.price_per_hour) {
      throw InputError(variables_[axis].origin,
                       "pool " + in_quotes(pool.name) + " has no price, so it cannot be planned",
                       "give it a pricePerHour");
    }
    if (axes_[axis].size == Size::kMax && !scales &&
        std::ranges::count(variables_, "autoscaler", &PlanVariable::path) == 0) {
      throw InputError(variables_[axis].origin, "max does nothing without an autoscaler",
                       "set autoscaler, or vary the pool's count");
    }
    if (sizes_a_pool(axis)) terms.sized_by.push_back(axis);
    axes_[axis].spot |= pool.is_spot();
  }
  return terms;
}

// A configuration is compiled with each min at its lowest and each max at its highest, which is
// valid if any sizes are. Each count is at its highest, so that every rack is there.
const SearchSpace::Configuration& SearchSpace::configuration_of(Point point) {
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    if (!sizes_a_pool(axis)) continue;
    const std::vector<int>& nodes = axes_[axis].nodes;
    const auto [lowest, highest] = std::ranges::minmax_element(nodes);
    point[axis] =
        static_cast<int>((axes_[axis].size == Size::kMin ? lowest : highest) - nodes.begin());
  }
  if (const auto known = configurations_.find(point); known != configurations_.end())
    return known->second;
  const auto compiled = runner_->compiled(change_at(point));
  Configuration configuration{.bounds = CapacityBounds::of(*compiled, seed_),
                              .shortest_run_hours = to_hours(shortest_run(compiled->scenario()))};
  chooser_.include(*compiled);
  std::vector<const NodePool*> pools;
  for (const NodePool& pool : compiled->scenario().pools) {
    configuration.pools.push_back(pool_of(compiled->scenario(), pools.size()));
    pools.push_back(&pool);
  }
  configuration.commitments = CommitmentOrder(compiled->scenario().commitments, pools);
  autoscaled_pools_ =
      std::max(autoscaled_pools_, std::ranges::count_if(configuration.pools, &Pool::scales));
  return configurations_[point] = std::move(configuration);
}

PoolSizing SearchSpace::sizing_of(const Point& point) {
  const Configuration& configuration = configuration_of(point);
  PoolSizing sizing{.supply_ratio = HUGE_VAL};
  const double hours =
      basis_ == CostBasis::kWindow ? kHoursPerMonth : configuration.shortest_run_hours;
  std::vector<int> nodes;
  HourOfNodes midway;
  HourOfNodes certain;
  for (const Pool& pool : configuration.pools) {
    int least = pool.least;
    int most = pool.most;
    for (const std::size_t axis : pool.sized_by) {
      (axes_[axis].size == Size::kMax ? most : least) = axes_[axis].nodes[point[axis]];
    }
    if (pool.nodes_before && !pool.sized_by.empty())
      least = std::clamp(least - *pool.nodes_before, 0, pool.least);
    sizing.valid &= least <= most;
    if (!pool.scales) most = least;
    sizing.autoscaled |= pool.scales;
    midway.add_pool(least / 2.0 + most / 2.0, pool.committed, pool.price, pool.coverable_price);
    certain.add_pool(pool.steady ? least : 0, pool.committed, pool.price, pool.coverable_price);
    sizing.least_usage += least * pool.price;
    sizing.least_nodes += least;
    nodes.push_back(most);
  }
  sizing.hourly_price = midway.cost(configuration.commitments);
  sizing.least_cost = certain.cost(configuration.commitments) * hours;
  for (const CapacityConstraint& load : configuration.bounds.load) {
    sizing.supply_ratio = std::min(sizing.supply_ratio, load.supplied_by(nodes) / load.needed);
  }
  sizing.unmet = configuration.bounds.unmet_by(nodes);
  return sizing;
}

std::vector<double> SearchSpace::features(const Point& point) {
  std::vector<double> features = {std::log(std::clamp(sizing_of(point).supply_ratio, 1e-3, 1e3))};
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    const int size = variables_[axis].size();
    if (variables_[axis].ordered) {
      features.push_back(static_cast<double>(point[axis]) / std::max(1, size - 1));
      continue;
    }
    // Any two choices lie as far apart as the ends of a range.
    for (int choice = 0; choice < size; ++choice) {
      features.push_back(choice == point[axis] ? 1 / std::numbers::sqrt2 : 0);
    }
  }
  return features;
}

Point SearchSpace::sized_as_today(Point point) const {
  const auto today = runner_->compiled({});
  const std::vector<NodePool>& pools = today->scenario().pools;
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    const Axis& sizes = axes_[axis];
    for (std::size_t index = 0; sizes_a_pool(axis) && index < pools.size(); ++index) {
      const NodePool& pool = pools[index];
      if (pool.nodes_before > 0 || !names_pool(*sizes.pool, pools, index)) continue;
      const int count = whole_count_of(pools, index);
      const int size = sizes.size == Size::kMax ? pool.max.value_or(count) : count;
      const auto distance = [&](int nodes) { return std::abs(nodes - size); };
      point[axis] = static_cast<int>(std::ranges::min_element(sizes.nodes, {}, distance) -
                                     sizes.nodes.begin());
    }
  }
  return point;
}

std::optional<Point> SearchSpace::moved(Point point, std::size_t axis, int steps) {
  point[axis] += steps;
  if (point[axis] < 0 || point[axis] >= variables_[axis].size()) return std::nullopt;
  return sizing_of(point).valid ? std::optional(point) : std::nullopt;
}

}  // namespace muster::planning
