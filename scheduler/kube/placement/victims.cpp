#include "scheduler/kube/placement/victims.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace muster::kube {
namespace {

void sort_by_importance(std::vector<PodId>& pods, const Cluster& cluster) {
  std::ranges::sort(pods, {}, [&](PodId pod) {
    return std::tuple(-std::int64_t{cluster.class_of(pod).priority}, cluster[pod].bound_at,
                      cluster[pod].sequence);
  });
}

// Moves to the front the pods whose eviction would break a budget, and returns how many they are.
std::size_t put_protected_first(std::vector<PodId>& pods, const std::vector<int>& allowed,
                                const Cluster& cluster) {
  std::map<std::size_t, int> spent;
  std::vector<PodId> guarded;
  std::vector<PodId> rest;
  for (const PodId pod : pods) {
    bool breaks = false;
    for (const std::size_t budget : cluster.class_of(pod).budgets)
      breaks |= ++spent[budget] > allowed[budget];
    (breaks ? guarded : rest).push_back(pod);
  }
  std::ranges::copy(rest, std::ranges::copy(guarded, pods.begin()).out);
  return guarded.size();
}

}  // namespace

std::vector<int> disruptions_allowed(const Cluster& cluster) {
  const std::vector<DisruptionBudget>& budgets = cluster.catalog().settings().budgets;
  if (budgets.empty()) return {};
  std::vector<int> healthy(budgets.size());
  std::vector<int> expected(budgets.size());
  for (const Pod& pod : cluster.pods()) {
    if (!pod.held() && pod.phase != PodPhase::kPending) continue;
    for (const std::size_t budget : cluster.catalog()[pod.cls].budgets) {
      ++expected[budget];
      healthy[budget] += pod.phase == PodPhase::kRunning ? 1 : 0;
    }
  }
  for (std::size_t i = 0; i < budgets.size(); ++i) {
    const auto [value, percent] = budgets[i].bound;
    const int bound = percent ? (value * expected[i] + 99) / 100 : value;
    int needed = budgets[i].is_minimum ? bound : expected[i] - bound;
    if (const auto& given = budgets[i].allowed_at_start)
      needed = cluster.catalog().healthy_at_start(i) - *given;
    healthy[i] = std::max(0, healthy[i] - needed);
  }
  return healthy;
}

Victims victims_on(NodeId node, NodeFilter& filter, const std::vector<int>& allowed,
                   const Cluster& cluster) {
  std::vector<PodId> lower_priority;
  for (const PodId pod : cluster.pods_on(node)) {
    if (cluster.class_of(pod).priority < filter.cls().priority) lower_priority.push_back(pod);
  }
  if (lower_priority.empty() || !filter.check(node).eviction_could_help) return {};

  for (const PodId pod : lower_priority) filter.remove_pod(pod);
  Victims victims{.obstacle = filter.check(node)};
  sort_by_importance(lower_priority, cluster);
  const std::size_t guarded = put_protected_first(lower_priority, allowed, cluster);
  for (std::size_t i = 0; i < lower_priority.size(); ++i) {
    filter.add_pod(lower_priority[i]);
    if (victims.obstacle || !filter.check(node)) continue;
    filter.remove_pod(lower_priority[i]);
    victims.pods.push_back(lower_priority[i]);
    victims.cost.budget_violations += i < guarded ? 1 : 0;
    victims.cost.priority_sum +=
        cluster.class_of(lower_priority[i]).priority + (std::int64_t{1} << 31);
  }
  for (const PodId pod : victims.pods) filter.add_pod(pod);
  if (victims.pods.empty()) return victims;
  sort_by_importance(victims.pods, cluster);
  victims.cost.highest_priority = cluster.class_of(victims.pods.front()).priority;
  victims.cost.age = -cluster[victims.pods.front()].bound_at;
  return victims;
}

}  // namespace muster::kube
