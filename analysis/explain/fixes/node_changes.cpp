#include "analysis/explain/fixes/node_changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/explain/causes/empty_nodes.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "models/kube/pool_name.hpp"
#include "models/kube/racks.hpp"
#include "scheduler/core/placement/eligibility.hpp"

namespace muster {
namespace {

constexpr std::size_t kMostPoolsToTry = 6;

// How many of the pool's nodes the job's unplaced pods would fill, of those pods that may use them.
double nodes_filled_by(const ExplainContext& job, const PoolPlan& plan) {
  double nodes = 0;
  for (const auto& [role, pods] : job.unplaced_pods()) {
    for (const ClassId id : job.classes_of(*role)) {
      const PodClass& cls = job.compiled().catalog()[id];
      const std::int64_t each = pods_that_fit(cls, plan.room);
      if (each == 0 || !eligibility(cls.pod->constraints, plan.pool->kind).allowed()) continue;
      nodes += pods / static_cast<double>(each);
      break;
    }
  }
  return nodes;
}

// One pool for each name that `is_wanted`, of those that would take some pod of the subject. Those
// of which it needs the fewest nodes come first.
std::vector<std::size_t> useful_pools(const ExplainContext& subject,
                                      const std::function<bool(const NodePool&)>& is_wanted) {
  const std::vector<PoolPlan>& pools = subject.compiled().pools();
  std::vector<std::pair<double, std::size_t>> useful;
  std::set<std::string> names;
  for (std::size_t index = 0; index < pools.size() && useful.size() < kMostPoolsToTry; ++index) {
    if (!is_wanted(*pools[index].pool)) continue;
    const std::string name = listed_name(*pools[index].pool);
    const double nodes = names.contains(name) ? 0 : nodes_filled_by(subject, pools[index]);
    if (nodes == 0) continue;
    names.insert(name);
    useful.emplace_back(nodes, index);
  }
  std::ranges::sort(useful);
  const auto indexes = useful | std::views::values;
  return {indexes.begin(), indexes.end()};
}

// Pods of different sizes leave gaps, so it adds a tenth.
int nodes_for_all_waiting(const ExplainContext& subject, std::size_t pool) {
  const int nodes = subject.explained().remembered(pool, [&] {
    double filled = 0;
    for (const ExplainContext& job : subject.explained().waiting())
      filled += nodes_filled_by(job, subject.compiled().pools()[pool]);
    return static_cast<int>(std::min<double>(std::ceil(1.1 * filled), limits::kNodes));
  });
  return std::max(1, nodes);
}

ProposedFix more_nodes(const NodePool& pool, std::size_t index, int count) {
  const auto grow = [index, count](Scenario& scenario) {
    if (scenario.pools[index].kind.name.empty()) {
      grow_whole_pool(scenario.pools, index, count);
      return;
    }
    NodePool copies = scenario.pools[index];
    copies.name = "like-" + std::exchange(copies.kind.name, "");
    copies.kind.labels.erase(std::string(kHostnameLabel));
    copies.count = count;
    scenario.pools.push_back(std::move(copies));
  };
  return {.description = fmt::format("add {} {}", counted(count, "node"),
                                     pool.kind.name.empty() ? "to the pool " + listed_name(pool)
                                                            : "like " + pool.kind.name),
          .apply = grow,
          .with_count = [&pool, index](int other) { return more_nodes(pool, index, other); }};
}

ProposedFix higher_max(const NodePool& pool, std::size_t index, int count) {
  const int max = pool.most_nodes() + count;
  const auto raise = [index, max](Scenario& scenario) {
    NodePool& own = scenario.pools[index];
    own.max = max;
    if (own.karpenter_pool)
      scenario.autoscaling.karpenter.pools[*own.karpenter_pool].max_nodes = max;
  };
  return {.description = fmt::format("raise the max of the pool {} to {}", pool.name, max),
          .apply = raise,
          .with_count = [&pool, index](int other) { return higher_max(pool, index, other); }};
}

ProposedFix no_limits(const KarpenterPool& spec, std::size_t index) {
  const auto lift = [index](Scenario& each) {
    KarpenterPool& own = each.autoscaling.karpenter.pools[index];
    own.limits.clear();
    own.max_nodes = kAnyNumber;
    for (NodePool& pool : each.pools) {
      if (pool.karpenter_pool == index) pool.max = kMostNodesToAdd;
    }
  };
  return {"raise the limits of the NodePool " + spec.name, lift};
}

}  // namespace

std::vector<ProposedFix> restore_nodes(const ExplainContext& subject) {
  const auto is_of_state = [](const Taint& taint) { return is_condition_taint(taint.key); };
  for (const auto& [role, pods] : subject.unplaced_pods()) {
    const EmptyNodes::Entry* nearest =
        subject.explained().empty_nodes().nearest_to(subject.compiled().catalog()[role->cls]);
    if (nearest == nullptr || nearest->kind.name.empty() ||
        (!nearest->kind.cordoned && std::ranges::none_of(nearest->kind.taints, is_of_state)))
      continue;
    const auto restore = [is_of_state, name = nearest->kind.name](Scenario& scenario) {
      for (NodePool& pool : scenario.pools) {
        if (pool.kind.name != name) continue;
        pool.kind.cordoned = false;
        std::erase_if(pool.kind.taints, is_of_state);
      }
    };
    return {
        {(nearest->kind.cordoned ? "uncordon the node " : "repair the node ") + nearest->kind.name,
         restore}};
  }
  return {};
}

std::vector<ProposedFix> add_nodes(const ExplainContext& subject) {
  // An autoscaler would remove a node that its users add by hand.
  const auto is_fixed = [](const NodePool& pool) {
    return !pool.max && pool.label(kNodePoolLabel).empty();
  };
  std::vector<ProposedFix> found;
  for (const std::size_t index : useful_pools(subject, is_fixed)) {
    found.push_back(more_nodes(*subject.compiled().pools()[index].pool, index,
                               nodes_for_all_waiting(subject, index)));
  }
  return found;
}

std::vector<ProposedFix> raise_autoscaler_limits(const ExplainContext& subject) {
  const Autoscaling& autoscaling = subject.compiled().scenario().autoscaling;
  const auto scales = [&](const NodePool& pool) { return autoscaling.scales(pool); };
  std::vector<ProposedFix> found;
  for (const std::size_t index : useful_pools(subject, scales)) {
    const NodePool& pool = *subject.compiled().pools()[index].pool;
    if (!pool.karpenter_pool || !autoscaling.is_offering(pool)) {
      found.push_back(higher_max(pool, index, nodes_for_all_waiting(subject, index)));
      continue;
    }
    const KarpenterPool& spec = autoscaling.karpenter.pools[*pool.karpenter_pool];
    if (!spec.stated_limits.empty() && spec.unreadiness.empty())
      found.push_back(no_limits(spec, *pool.karpenter_pool));
  }
  if (autoscaling.kind == Autoscaling::Kind::kClusterAutoscaler &&
      autoscaling.cluster_autoscaler.max_nodes_total !=
          ClusterAutoscalerSettings().max_nodes_total) {
    found.push_back({"raise Cluster Autoscaler's maxNodesTotal", [](Scenario& each) {
                       each.autoscaling.cluster_autoscaler.max_nodes_total =
                           ClusterAutoscalerSettings().max_nodes_total;
                     }});
  }
  return found;
}

}  // namespace muster
