#include "scheduler/kube/placement/preemption.hpp"

#include <algorithm>

namespace muster::kube {
namespace {

constexpr std::size_t kMostCostsKept = 500'000;

}  // namespace

std::optional<Preemption> PreemptionSearch::find(ClassId id) {
  const PodClass& cls = cluster_->catalog()[id];
  if (!cls.may_preempt || !policy_->profile(cls).preempts ||
      cls.priority <= cluster_->catalog().lowest_priority()) {
    return std::nullopt;
  }
  if (costs_kept_ > kMostCostsKept) {
    caches_.clear();
    costs_kept_ = 0;
  }
  NodeFilter filter(*cluster_, *policy_, *chooser_, id);
  const std::vector<int> allowed = disruptions_allowed(*cluster_);
  CostCache& cache = caches_.grown_to(id);
  if (!allowed.empty() || chooser_->checks_inter_pod(id)) cache.seen = ChangeLog::kStart;
  bring_up_to_date(cache, filter, allowed);
  if (cache.costs.empty()) return std::nullopt;

  PreemptionCost least = cache.costs.begin()->second;
  std::vector<NodeId> tied;
  for (const auto& [node, cost] : cache.costs) {
    if (cost < least) tied.clear();
    least = std::min(least, cost);
    if (cost == least) tied.push_back(node);
  }
  const NodeId node = tied[cluster_->break_tie(tied.size())];
  return Preemption{node, victims_on(node, filter, allowed, *cluster_).pods};
}

void PreemptionSearch::bring_up_to_date(CostCache& cache, NodeFilter& filter,
                                        const std::vector<int>& allowed) {
  const NodeTable& nodes = cluster_->nodes();
  const auto look_at = [&](NodeId node) {
    costs_kept_ -= cache.costs.erase(node);
    const Victims victims = victims_on(node, filter, allowed, *cluster_);
    if (victims.pods.empty()) return;
    cache.costs.emplace(node, victims.cost);
    ++costs_kept_;
  };
  if (nodes.changes().reaches(cache.seen)) {
    nodes.changes().since(cache.seen, look_at);
  } else {
    for (const NodeId node : nodes.slots()) look_at(node);
  }
  cache.seen = nodes.changes().end();
}

}  // namespace muster::kube
