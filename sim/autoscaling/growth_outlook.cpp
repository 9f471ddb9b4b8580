// The part of Autoscaler that says why pods still wait for it.

#include "sim/autoscaling/growth_outlook.hpp"

#include <algorithm>
#include <limits>

#include "scheduler/core/placement/diagnosis.hpp"
#include "sim/autoscaling/autoscaler.hpp"

namespace muster {
namespace {

// Longer than a batch, a scan and a pod's back-off.
constexpr Millis kUsualReactionTime = 30 * kSecond;

std::int64_t pods_per_node(const PodClass& cls, const PoolPlan& pool) {
  std::int64_t pods = std::numeric_limits<int>::max();
  for (const auto& [resource, amount] : cls.needs)
    pods = std::min(pods, pool.room[resource] / std::max<std::int64_t>(1, amount));
  return pods;
}

// Requires: no pool that can grow would hold the pod.
Refusal misfit_of(const PodClass& cls, const CompiledScenario& compiled) {
  Reason nearest = Reason::kNoNodes;
  Amounts largest = Amounts::Zero(cls.request.size());
  bool is_allowed = false;
  for (const PoolPlan& plan : compiled.pools()) {
    if (!plan.pool->max) continue;
    if (eligibility(cls.pod->constraints, plan.pool->kind).allowed()) {
      is_allowed = true;
      largest = largest.max(plan.expected_room);
    } else if (const Reason blocker = blocking_filter(plan.pool->kind, cls);
               nearest == Reason::kNoNodes || blocker < nearest) {
      nearest = blocker;
    }
  }
  if (!is_allowed) return {nearest};
  for (const auto& [resource, amount] : cls.needs) {
    if (amount > largest[resource]) return {Reason::kTooLarge, resource};
  }
  return {Reason::kTooLarge};
}

}  // namespace

bool Autoscaler::refresh_outlooks() {
  const std::array<std::uint64_t, 3> stamp = {fleet_->revision(), world_->cluster.nodes().count(),
                                              wakes_};
  if (std::exchange(outlooks_.stamp, stamp) == stamp) return false;
  outlooks_.by_class.clear();
  outlooks_.counts = launch_counts();
  outlooks_.booting.clear();
  for (const NodeSlotId slot : booting_slots()) ++outlooks_.booting[slot_at(slot).pool];
  return true;
}

const GrowthOutlook& Autoscaler::outlook_for(ClassId id) {
  const auto [entry, is_new] = outlooks_.by_class.try_emplace(id);
  GrowthOutlook& outlook = entry->second;
  if (!is_new) return outlook;
  const CompiledScenario& compiled = *world_->compiled;
  const PodClass& cls = compiled.catalog()[id];
  for (const auto& [pool, nodes] : outlooks_.booting) {
    if (fits_pool(id, pool))
      outlook.pods_coming += nodes * pods_per_node(cls, compiled.pools()[pool]);
  }
  if (const std::optional<Refusal> obstacle = obstacle_to_launch(id, outlooks_.counts)) {
    outlook.obstacle = *obstacle;
    outlook.reaction_time = kUsualReactionTime + scale_up_delay(cls);
  } else {
    Refusal& misfit = outlooks_.misfits[id];
    if (!misfit) misfit = misfit_of(cls, compiled);
    outlook.obstacle = misfit;
  }
  return outlook;
}

}  // namespace muster
