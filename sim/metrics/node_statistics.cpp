#include "sim/metrics/node_statistics.hpp"

#include <algorithm>

namespace muster {

double in_resource_hours(const ResourceTime& time, ResourceId resource) {
  return time[resource] / kHour / (resource == kCpu ? 1000 : 1);
}

NodeStatistics::NodeStatistics(const CompiledScenario& compiled, CostWindow window)
    : compiled_(&compiled), window_(window), pools_(compiled.pools().size()) {
  allocated_.fill(std::vector<ResourceTime>(compiled.pool_names().size(),
                                            ResourceTime::Zero(compiled.resources().size())));
}

NodeStatistics::Pool& NodeStatistics::pool_of(const Machine& node) {
  return pools_[node.plan - compiled_->pools().data()];
}

void NodeStatistics::Meter::step(int change, Millis now, const CostWindow& window) {
  total[kWholeRun] += static_cast<double>(nodes) * static_cast<double>(now - since);
  total[kWindow] += static_cast<double>(nodes) * static_cast<double>(window.overlap(since, now));
  since = now;
  nodes += change;
}

void NodeStatistics::launched(const Machine& node, Millis now) {
  ++launched_;
  pool_of(node).billed.step(1, now, window_);
}

void NodeStatistics::end_repair(const Machine& node, Millis now) {
  if (slots_under_repair_.erase(node.slot) > 0) under_repair_.step(-1, now, window_);
}

void NodeStatistics::ready(const event::NodeReady& ready, Millis now) {
  const Machine& node = ready.node;
  end_repair(node, now);
  if (node.original && !ready.repaired) pool_of(node).billed.step(1, now, window_);
  pool_of(node).ready.step(1, now, window_);
  peak_ = std::max(peak_, ++ready_);
}

void NodeStatistics::lost(const event::NodeLost& lost, Millis now) {
  if (!lost.failed) ++(lost.interrupted ? interrupted_ : removed_);
  if (lost.under_repair) {
    slots_under_repair_.insert(lost.node.slot);
    under_repair_.step(1, now, window_);
  } else {
    end_repair(lost.node, now);
    pool_of(lost.node).billed.step(-1, now, window_);
  }
  if (!lost.was_ready) return;
  --ready_;
  pool_of(lost.node).ready.step(-1, now, window_);
}

void NodeStatistics::allocated(const Machine& node, const PodClass& pod, Millis from, Millis to) {
  ResourceTime& whole = allocated_[kWholeRun][node.plan->name];
  ResourceTime& within = allocated_[kWindow][node.plan->name];
  const auto overlap = static_cast<double>(window_.overlap(from, to));
  for (const auto& [resource, amount] : pod.needs) {
    whole[resource] += static_cast<double>(amount) * static_cast<double>(to - from);
    within[resource] += static_cast<double>(amount) * overlap;
  }
}

void NodeStatistics::add_pool(Totals& totals, std::size_t pool, Span span) const {
  const PoolPlan& plan = compiled_->pools()[pool];
  totals.node_hours += pools_[pool].billed.total[span] / kHour;
  totals.available += plan.allocatable.cast<double>() * pools_[pool].ready.total[span];
}

void NodeStatistics::add_utilisation(Metrics& metrics, const std::vector<std::string>& under,
                                     const ResourceTime& available,
                                     const ResourceTime& allocated) const {
  for (ResourceId resource = 0; resource < available.size(); ++resource) {
    Metric& metric = metrics.emplace_back(Metric{.path = under});
    metric.path.insert(metric.path.end(), {"utilisation", compiled_->resources().name(resource)});
    if (available[resource] > 0) metric.value = allocated[resource] / available[resource];
  }
}

void NodeStatistics::report(Metrics& metrics, Millis end) {
  for (Pool& pool : pools_) {
    pool.billed.step(0, end, window_);
    pool.ready.step(0, end, window_);
  }
  for (const auto& [name, count] : {std::pair("launched", launched_),
                                    {"interrupted", interrupted_},
                                    {"failed", failed_},
                                    {"peak", peak_},
                                    {"removed", removed_},
                                    {"refused", refused_}}) {
    metrics.push_back({{"nodes", name}, MetricUnit::kCount, static_cast<double>(count)});
  }
  under_repair_.step(0, end, window_);
  metrics.push_back(
      {.path = {"nodes", "hoursUnderRepair"}, .value = under_repair_.total[kWholeRun] / kHour});
  report_use(metrics, kWholeRun);
  Metrics within;
  report_use(within, kWindow);
  add_below(metrics, {"window"}, std::move(within));
}

void NodeStatistics::report_use(Metrics& metrics, Span span) const {
  Totals all{.available = ResourceTime::Zero(compiled_->resources().size())};
  ResourceTime allocated = all.available;
  std::vector<Totals> named(allocated_[span].size(), all);
  for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
    add_pool(all, pool, span);
    add_pool(named[compiled_->pools()[pool].name], pool, span);
  }
  for (const ResourceTime& each : allocated_[span]) allocated += each;

  for (ResourceId resource = 0; resource < allocated.size(); ++resource) {
    const std::string& name = compiled_->resources().name(resource);
    metrics.push_back({.path = {"resourceHours", name, "available"},
                       .value = in_resource_hours(all.available, resource)});
    metrics.push_back({.path = {"resourceHours", name, "allocated"},
                       .value = in_resource_hours(allocated, resource)});
  }
  add_utilisation(metrics, {}, all.available, allocated);

  for (std::size_t pool = 0; pool < named.size(); ++pool) {
    const std::string& name = compiled_->pool_names()[pool];
    metrics.push_back({.path = {"pools", name, "nodeHours"}, .value = named[pool].node_hours});
    add_utilisation(metrics, {"pools", name}, named[pool].available, allocated_[span][pool]);
  }
}

}  // namespace muster
