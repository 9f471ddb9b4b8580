#include "tests/support/node_auditor.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace muster::test {

void NodeAuditor::add(const Machine& node, Millis now) {
  const NodePool& pool = *node.plan->pool;
  EXPECT_TRUE(nodes_.emplace(node.name(), Node{&pool, now, kNever, false, node.original}).second);
  if (!pool.market || !pool.is_spot()) return;
  const auto neighbours = std::ranges::count_if(nodes_, [&](const auto& entry) {
    const NodePool& other = *entry.second.pool;
    return entry.second.to == kNever && other.market == pool.market &&
           other.label(kZoneLabel) == pool.label(kZoneLabel) &&
           other.label(kInstanceTypeLabel) == pool.label(kInstanceTypeLabel);
  });
  EXPECT_LE(neighbours, pool.market->capacity) << node.name();
}

void NodeAuditor::observe(Millis now, const Event& event) {
  if (const auto* launched = std::get_if<event::NodeLaunched>(&event)) add(launched->node, now);
  if (const auto* ready = std::get_if<event::NodeReady>(&event);
      ready != nullptr && ready->node.original && !ready->repaired)
    add(ready->node, now);
  if (const auto* lost = std::get_if<event::NodeLost>(&event);
      lost != nullptr && !lost->under_repair) {
    Node& node = nodes_.at(lost->node.name());
    node.to = now;
    node.reclaimed = lost->reclaimed && node.pool->is_spot();
  }
}

double NodeAuditor::commitments_unused(const NodePool& pool, Millis end) const {
  std::map<Millis, int> changes = {{end, 0}};
  for (const auto& [name, node] : nodes_) {
    if (node.pool->name != pool.name) continue;
    ++changes[node.from];
    --changes[std::min(node.to, end)];
  }
  double hours = 0;
  int nodes = 0;
  Millis since = 0;
  for (const auto& [time, change] : changes) {
    hours += std::max(0, pool.committed - nodes) * to_hours(time - std::exchange(since, time));
    nodes += change;
  }
  return hours;
}

void NodeAuditor::check(const Play& run, const Scenario& scenario) const {
  const Millis end = std::llround(run["duration"] * kSecond);
  std::map<std::string, double> pools;
  for (const NodePool& pool : scenario.pools)
    pools[pool.name] +=
        pool.committed == 0 ? 0 : commitments_unused(pool, end) * *pool.price_per_hour;
  for (const auto& [name, node] : nodes_) {
    Millis time = std::min(node.to, end) - node.from;
    if (node.to != kNever && !node.original)
      time = billed_time(node.pool->provider, time, node.reclaimed);
    pools[node.pool->name] += to_hours(time) * node.pool->price_per_hour.value_or(0);
  }
  double by_pool = 0;
  for (const auto& [name, cost] : pools) {
    EXPECT_NEAR(run["pools." + name + ".cost"], cost, 1e-9) << name;
    by_pool += cost;
  }
  // Idle is what the other parts leave, but never below 0: so the sum fails if they overlap.
  double by_part = 0;
  for (const std::string part : {"useful", "lost", "held", "booting", "idle"}) {
    EXPECT_GE(run["cost." + part], 0) << part;
    by_part += run["cost." + part];
  }
  double by_workload = run["cost.booting"] + run["cost.idle"];
  for (const Workload& each : scenario.workloads) by_workload += run.of(each.name, "cost.total");
  for (const double sum : {by_pool, by_part, by_workload})
    EXPECT_NEAR(sum, run["cost.total"], 1e-9);
}

}  // namespace muster::test
