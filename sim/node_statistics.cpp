#include "sim/node_statistics.hpp"

#include <algorithm>

namespace muster {

double in_resource_hours(const ResourceTime& time, ResourceId resource) {
  return time[resource] / kHour / (resource == kCpu ? 1000 : 1);
}

NodeStatistics::NodeStatistics(const Blueprint& blueprint, Millis horizon)
    : blueprint_(&blueprint),
      horizon_(horizon),
      pools_(blueprint.pools().size()),
      allocated_(blueprint.pool_names().size(), ResourceTime::Zero(blueprint.resources().size())) {}

NodeStatistics::Pool& NodeStatistics::pool_of(const Machine& node) {
  return pools_[node.plan - blueprint_->pools().data()];
}

void NodeStatistics::step(Meter& meter, int change, Millis now) const {
  const auto nodes = static_cast<double>(meter.nodes);
  meter.total += nodes * static_cast<double>(now - meter.since);
  meter.within_horizon +=
      nodes * static_cast<double>(std::min(now, horizon_) - std::min(meter.since, horizon_));
  meter.since = now;
  meter.nodes += change;
}

void NodeStatistics::launched(const Machine& node, Millis now) {
  ++launched_;
  step(pool_of(node).billed, 1, now);
}

void NodeStatistics::ready(const Machine& node, Millis now) {
  if (node.original) step(pool_of(node).billed, 1, now);
  step(pool_of(node).ready, 1, now);
  peak_ = std::max(peak_, ++ready_);
}

void NodeStatistics::lost(const event::NodeLost& lost, Millis now) {
  interrupted_ += lost.interrupted ? 1 : 0;
  step(pool_of(lost.node).billed, -1, now);
  if (!lost.was_ready) return;
  --ready_;
  step(pool_of(lost.node).ready, -1, now);
}

void NodeStatistics::add_pool(Totals& totals, std::size_t pool) const {
  const PoolPlan& plan = blueprint_->pools()[pool];
  const Meter& billed = pools_[pool].billed;
  const double price = plan.pool->price_per_hour.value_or(0);
  totals.node_hours += billed.total / kHour;
  totals.cost += billed.total / kHour * price;
  totals.cost_within_horizon += billed.within_horizon / kHour * price;
  totals.available += plan.allocatable.cast<double>() * pools_[pool].ready.total;
}

void NodeStatistics::add_utilisation(Metrics& metrics, const std::vector<std::string>& under,
                                     const ResourceTime& available,
                                     const ResourceTime& allocated) const {
  for (ResourceId resource = 0; resource < available.size(); ++resource) {
    Metric& metric = metrics.emplace_back(Metric{.path = under});
    metric.path.insert(metric.path.end(), {"utilisation", blueprint_->resources().name(resource)});
    if (available[resource] > 0) metric.value = allocated[resource] / available[resource];
  }
}

void NodeStatistics::report(Metrics& metrics, Millis end) {
  Totals all{.available = ResourceTime::Zero(blueprint_->resources().size())};
  ResourceTime allocated = all.available;
  std::vector<Totals> named(allocated_.size(), all);
  for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
    step(pools_[pool].billed, 0, end);
    step(pools_[pool].ready, 0, end);
    add_pool(all, pool);
    add_pool(named[blueprint_->pools()[pool].name], pool);
  }
  for (const ResourceTime& each : allocated_) allocated += each;

  for (const auto& [name, count] :
       {std::pair("launched", launched_), {"interrupted", interrupted_}, {"peak", peak_}}) {
    metrics.push_back({{"nodes", name}, Unit::kCount, static_cast<double>(count)});
  }
  for (ResourceId resource = 0; resource < allocated.size(); ++resource) {
    const std::string& name = blueprint_->resources().name(resource);
    metrics.push_back({.path = {"resourceHours", name, "available"},
                       .value = in_resource_hours(all.available, resource)});
    metrics.push_back({.path = {"resourceHours", name, "allocated"},
                       .value = in_resource_hours(allocated, resource)});
  }
  add_utilisation(metrics, {}, all.available, allocated);

  metrics.push_back({.path = {"cost", "total"}, .value = all.cost});
  metrics.push_back({.path = {"cost", "withinHorizon"}, .value = all.cost_within_horizon});
  metrics.push_back({.path = {"cost", "perHour"}});
  if (horizon_ > 0) metrics.back().value = all.cost_within_horizon / to_hours(horizon_);

  for (std::size_t pool = 0; pool < named.size(); ++pool) {
    const std::string& name = blueprint_->pool_names()[pool];
    metrics.push_back({.path = {"pools", name, "nodeHours"}, .value = named[pool].node_hours});
    metrics.push_back({.path = {"pools", name, "cost"}, .value = named[pool].cost});
    add_utilisation(metrics, {"pools", name}, named[pool].available, allocated_[pool]);
  }
}

}  // namespace muster
