#include "scheduler/kube/placement/preemption.hpp"

#include <algorithm>

namespace muster::kube {
namespace {

constexpr std::size_t kMostCostsKept = 500'000;

}  // namespace

std::optional<Preemption> PreemptionSearch::find(ClassId id, PinId pin) {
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
  CostCache of_pin;
  CostCache& cache = pin == kNo<PinId> ? caches_.grown_to(id) : of_pin;
  if (pin == kNo<PinId>) {
    if (!allowed.empty() || chooser_->checks_inter_pod(id)) cache.seen = ChangeLog::kStart;
    bring_up_to_date(cache, filter, allowed);
  } else {
    for (const NodeId node : cluster_->pins().nodes(pin)) look_at(node, cache, filter, allowed);
    costs_kept_ -= cache.costs.size();
  }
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

void PreemptionSearch::look_at(NodeId node, CostCache& cache, NodeFilter& filter,
                               const std::vector<int>& allowed) {
  costs_kept_ -= cache.costs.erase(node);
  const Victims victims = victims_on(node, filter, allowed, *cluster_);
  if (victims.pods.empty()) return;
  cache.costs.emplace(node, victims.cost);
  ++costs_kept_;
}

void PreemptionSearch::bring_up_to_date(CostCache& cache, NodeFilter& filter,
                                        const std::vector<int>& allowed) {
  const NodeTable& nodes = cluster_->nodes();
  const auto look = [&](NodeId node) { look_at(node, cache, filter, allowed); };
  if (nodes.changes().reaches(cache.seen)) {
    nodes.changes().since(cache.seen, look);
  } else {
    for (const NodeId node : nodes.slots()) look(node);
  }
  cache.seen = nodes.changes().end();
}

}  // namespace muster::kube
