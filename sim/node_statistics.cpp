#include "sim/node_statistics.hpp"

#include <algorithm>

namespace muster {

double in_resource_hours(const ResourceTime& time, ResourceId resource) {
  return time[resource] / kHour / (resource == kCpu ? 1000 : 1);
}

NodeStatistics::NodeStatistics(const Blueprint& blueprint)
    : blueprint_(&blueprint),
      pools_(blueprint.pools().size()),
      allocated_(blueprint.pool_names().size(), ResourceTime::Zero(blueprint.resources().size())) {}

NodeStatistics::Pool& NodeStatistics::pool_of(const Machine& node) {
  return pools_[node.plan - blueprint_->pools().data()];
}

void NodeStatistics::Meter::step(int change, Millis now) {
  total += static_cast<double>(nodes) * static_cast<double>(now - since);
  since = now;
  nodes += change;
}

void NodeStatistics::launched(const Machine& node, Millis now) {
  ++launched_;
  pool_of(node).billed.step(1, now);
}

void NodeStatistics::ready(const Machine& node, Millis now) {
  if (node.original) pool_of(node).billed.step(1, now);
  pool_of(node).ready.step(1, now);
  peak_ = std::max(peak_, ++ready_);
}

void NodeStatistics::lost(const event::NodeLost& lost, Millis now) {
  ++(lost.interrupted ? interrupted_ : removed_);
  pool_of(lost.node).billed.step(-1, now);
  if (!lost.was_ready) return;
  --ready_;
  pool_of(lost.node).ready.step(-1, now);
}

void NodeStatistics::add_pool(Totals& totals, std::size_t pool) const {
  const PoolPlan& plan = blueprint_->pools()[pool];
  totals.node_hours += pools_[pool].billed.total / kHour;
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
    pools_[pool].billed.step(0, end);
    pools_[pool].ready.step(0, end);
    add_pool(all, pool);
    add_pool(named[blueprint_->pools()[pool].name], pool);
  }
  for (const ResourceTime& each : allocated_) allocated += each;

  for (const auto& [name, count] : {std::pair("launched", launched_),
                                    {"interrupted", interrupted_},
                                    {"peak", peak_},
                                    {"removed", removed_},
                                    {"refused", refused_}}) {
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

  for (std::size_t pool = 0; pool < named.size(); ++pool) {
    const std::string& name = blueprint_->pool_names()[pool];
    metrics.push_back({.path = {"pools", name, "nodeHours"}, .value = named[pool].node_hours});
    add_utilisation(metrics, {"pools", name}, named[pool].available, allocated_[pool]);
  }
}

}  // namespace muster
