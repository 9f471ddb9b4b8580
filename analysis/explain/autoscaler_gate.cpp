#include "analysis/explain/autoscaler_gate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/explain/explained_cluster.hpp"
#include "base/text.hpp"
#include "models/cloud/launch_barrier.hpp"
#include "scheduler/core/placement/eligibility.hpp"
#include "scheduler/core/registry.hpp"
#include "sim/autoscaling/cluster_autoscaler/scale_up_delay.hpp"
#include "sim/autoscaling/karpenter/node_claims.hpp"

namespace muster {
namespace {

// How far a new node of a pool gets towards taking a pod, and what stops it.
struct Obstacle {
  enum class Step : std::uint8_t { kRules, kSize, kLimit, kMarket, kNone };

  Step step = Step::kNone;
  std::string text;
  // For kSize: the share of the pod's request that a new node has of the scarcest resource.
  // For kLimit: minus the price, so that the cheapest offering stands for its NodePool.
  double coverage = 0;
};

// What the nodes of a NodePool, dumped or launched, have of the resources that it limits.
std::string usage_of_node_pool(std::size_t index, const CompiledScenario& compiled,
                               const NodeCounts& node_counts) {
  const KarpenterPool& spec = compiled.scenario().autoscaling.karpenter.pools[index];
  ResourceList used;
  for (const auto& [pool, count] : node_counts.sizes) {
    const NodePool& own = *compiled.pools()[pool].pool;
    if (own.karpenter_pool == index || own.label(kNodePoolLabel) == spec.name)
      add_to(used, own.capacity.empty() ? own.allocatable : own.capacity, count);
  }
  std::erase_if(used, [&](const auto& entry) { return !spec.stated_limits.contains(entry.first); });
  return used.empty() ? "" : " with " + describe(used) + " in use";
}

// Requires: the NodePool `spec` can launch no more nodes of `pool`.
std::string limit_of_node_pool(const NodePool& pool, std::size_t spec,
                               const CompiledScenario& compiled, const NodeCounts& node_counts) {
  const Autoscaling& autoscaling = compiled.scenario().autoscaling;
  if (const auto barrier = barrier_to(pool, autoscaling)) return barrier->cause;
  ResourceList launched;
  int nodes = 0;
  for (const auto& [index, count] : node_counts.sizes) {
    const NodePool& other = *compiled.pools()[index].pool;
    if (other.karpenter_pool != spec) continue;
    add_to(launched, other.capacity, count);
    nodes += count;
  }
  const std::string reached =
      limits_reached(autoscaling.karpenter.pools[spec], pool, launched, nodes);
  return "it is at its limits" + (reached.empty() ? "" : " (" + reached + ")");
}

std::string limit_on(std::size_t index, const CompiledScenario& compiled,
                     const NodeCounts& node_counts, const NodeClaimPacker& packer) {
  const NodePool& pool = *compiled.pools()[index].pool;
  if (pool.karpenter_pool) {
    return packer.is_within_limits(index, node_counts)
               ? ""
               : limit_of_node_pool(pool, *pool.karpenter_pool, compiled, node_counts);
  }
  if (node_counts.size(index) >= pool.max)
    return "it is at its max of " + counted(*pool.max, "node");
  const int most = compiled.scenario().autoscaling.cluster_autoscaler.max_nodes_total;
  if (node_counts.total() < most) return "";
  return "the cluster is at its maxNodesTotal of " + counted(most, "node");
}

Obstacle obstacle_to(const PodClass& cls, std::size_t index, const CompiledScenario& compiled,
                     const NodeCounts& node_counts, const NodeClaimPacker& packer) {
  using enum Obstacle::Step;
  const PoolPlan& plan = compiled.pools()[index];
  const Eligibility verdict = eligibility(cls.pod->constraints, plan.pool->kind);
  if (verdict.refusal == Reason::kVolume) return {kRules, "a new node cannot mount its volume"};
  if (!verdict.allowed()) {
    return {kRules, verdict.refusal == Reason::kTaint
                        ? "a new node has a taint that it does not tolerate"
                        : "its selectors rule out a new node"};
  }
  const auto coverage = [&](const ResourceNeed& need) {
    return static_cast<double>(plan.expected_room[need.resource]) /
           static_cast<double>(need.amount);
  };
  if (const ResourceNeed need = std::ranges::min(cls.needs, {}, coverage);
      need.amount > plan.expected_room[need.resource]) {
    const auto text = [&](std::int64_t some) {
      return amount_text(compiled.resources(), need.resource, static_cast<double>(some));
    };
    const std::int64_t daemons = plan.allocatable[need.resource] - plan.room[need.resource];
    return {kSize,
            fmt::format("it asks for {} {}, and a new node has {}{}", text(need.amount),
                        compiled.resources().name(need.resource),
                        text(plan.expected_room[need.resource]),
                        daemons > 0 ? " once DaemonSets have taken " + text(daemons) : ""),
            coverage(need)};
  }
  if (std::string limit = limit_on(index, compiled, node_counts, packer); !limit.empty())
    return {kLimit, limit, -plan.pool->price_per_hour.value_or(0)};
  if (node_counts.obtainable(index) == 0) return {kMarket, "its market has no more nodes"};
  return {};
}

// Returns the obstacle of each pool that can grow, by name. A NodePool is represented by the
// offering that gets the furthest.
std::map<std::string, Obstacle> obstacles_to(const PodClass& cls, const CompiledScenario& compiled,
                                             const NodeCounts& node_counts) {
  const NodeClaimPacker packer(compiled);
  std::map<std::string, Obstacle> furthest;
  for (std::size_t index = 0; index < compiled.pools().size(); ++index) {
    const NodePool& pool = *compiled.pools()[index].pool;
    if (!pool.max) continue;
    const auto known = furthest.find(pool.name);
    if (known != furthest.end() && known->second.step == Obstacle::Step::kNone) continue;
    Obstacle obstacle = obstacle_to(cls, index, compiled, node_counts, packer);
    if (known == furthest.end() || std::tie(obstacle.step, obstacle.coverage) >
                                       std::tie(known->second.step, known->second.coverage))
      furthest[pool.name] = std::move(obstacle);
  }
  return furthest;
}

void add_scale_up_delays(const ExplainContext& context, Gate& gate) {
  const Autoscaling& autoscaling = context.compiled().scenario().autoscaling;
  if (autoscaling.kind != Autoscaling::Kind::kClusterAutoscaler) return;
  for (const auto& [role, pods] : context.unplaced_pods()) {
    const Millis delay = scale_up_delay_of(role->role->pod, autoscaling.cluster_autoscaler);
    if (delay == 0) continue;
    gate.details.push_back(
        fmt::format("it ignores the {} until it is {} old (newPodScaleUpDelay or its annotation)",
                    role->role->name, format_duration(delay)));
  }
}

}  // namespace

std::string why_growth_falls_short(const ExplainContext& context) {
  const Job& job = context.job();
  const Cluster& cluster = context.world().cluster;
  if (job.attempt.pods.empty())
    return "it sees only unschedulable pods, and this job has no pods yet";
  if (const GroupId gang = context.group_for(job.plan->gang);
      gang != kNo<GroupId> && cluster[gang].phase != GroupPhase::kPending) {
    const SchedulerTraits& scheduler = traits_of(cluster.spec_of(gang).scheduler);
    if (cluster.spec_of(gang).min_member > 1 && scheduler.hides_members_that_fit)
      return fmt::format(
          "{} marks only the members that do not fit as unschedulable, so it takes the room of the "
          "others for free",
          scheduler.title);
  }
  return "the nodes that it would add, within its limits, do not get the job placed";
}

Growth growth_for(ClassId cls, const CompiledScenario& compiled, const NodeCounts& node_counts) {
  Growth growth;
  if (compiled.scenario().autoscaling.kind == Autoscaling::Kind::kNone) return growth;
  for (const auto& [pool, obstacle] :
       obstacles_to(compiled.catalog()[cls], compiled, node_counts)) {
    if (obstacle.step == Obstacle::Step::kNone) return {pool};
    if (obstacle.step < Obstacle::Step::kLimit || !growth.pool.empty()) continue;
    growth = {pool, obstacle.text};
    const auto& specs = compiled.scenario().autoscaling.karpenter.pools;
    const auto spec = std::ranges::find(specs, pool, &KarpenterPool::name);
    if (spec != specs.end() && obstacle.step == Obstacle::Step::kLimit)
      growth.limit += usage_of_node_pool(spec - specs.begin(), compiled, node_counts);
  }
  return growth;
}

Gate autoscaler_gate(const ExplainContext& context, const Verdict& verdict) {
  Gate gate{"autoscaler", verdict.kind > Verdict::Kind::kWhenNodesCome};
  for (const auto& [pool, nodes] : verdict.launches)
    gate.details.push_back(fmt::format("it would add {} to {}", counted(nodes, "node"), pool));
  if (!verdict.launches.empty()) add_scale_up_delays(context, gate);
  if (!gate.blocks) return gate;
  const NodeCounts node_counts = context.explained().forecast().node_counts();

  for (const auto& [role, pods] : context.unplaced_pods()) {
    const auto obstacles =
        obstacles_to(context.compiled().catalog()[role->cls], context.compiled(), node_counts);
    if (std::ranges::any_of(obstacles, [](const auto& each) { return each.second.text.empty(); }))
      continue;
    if (obstacles.empty()) return {gate.name, true, {"it has no pool that can grow"}};
    for (const auto& [pool, obstacle] : obstacles) {
      gate.details.push_back(
          fmt::format("{} cannot grow for the {}: {}", pool, role->role->name, obstacle.text));
    }
  }
  if (gate.details.empty()) gate.details.push_back(why_growth_falls_short(context));
  return gate;
}

}  // namespace muster
