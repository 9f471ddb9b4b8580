#include "scheduler/core/placement/diagnosis.hpp"

#include <algorithm>
#include <limits>

namespace muster {
namespace {

// Below this many nodes, any change to the cluster invalidates the cached answer.
constexpr std::size_t kSmallCluster = 32;

Refusal most_common(Reason reason, const Amounts& nodes_short) {
  ResourceId resource = kNoResource;
  return nodes_short.maxCoeff(&resource) > 0 ? Refusal{reason, resource} : Refusal{};
}

// Over the nodes that are large enough, the blocking filter that is easiest to lift: a cordon, then
// a taint, then a volume, then a selector.
Reason easiest_blocking_filter(const NodeTable& nodes, const PodClass& cls) {
  IdVector<KindId, char> seen;
  Reason nearest = Reason::kNone;
  for (const NodeId node : nodes.slots()) {
    const KindId kind = nodes.kind_of(node);
    if (!nodes.could_hold(node, cls) || std::exchange(seen.grown_to(kind), 1) != 0) continue;
    const Reason blocker = blocking_filter(nodes.kinds()[kind], cls);
    if (nearest == Reason::kNone || blocker < nearest) nearest = blocker;
  }
  return nearest;
}

bool lacks_beside_nominees(const Cluster& cluster, NodeId node, ResourceNeed need) {
  std::int64_t idle = cluster.nodes().idle(node, need.resource);
  for (const PodId nominee : cluster.nominees_of(node))
    idle -= cluster.class_of(nominee).request[need.resource];
  return need.amount > idle;
}

// Among the nodes that would take the pod if they were empty, counts those that lack each resource.
// Nothing if there are no such nodes.
std::optional<Amounts> count_busy(const Cluster& cluster, const PodClass& cls,
                                  const EligibilityTable::Row& row) {
  const NodeTable& nodes = cluster.nodes();
  std::vector<NodeId> suitable;
  suitable.reserve(nodes.slot_count());
  for (const NodeId node : nodes.slots()) {
    if (row[nodes.kind_of(node)].allowed() && nodes.could_hold(node, cls)) suitable.push_back(node);
  }
  if (suitable.empty()) return std::nullopt;
  Amounts busy = Amounts::Zero(cls.request.size());
  for (const ResourceNeed need : cls.needs) {
    std::int64_t lacking = 0;
    for (const NodeId node : suitable) lacking += static_cast<int>(nodes.lacks(node, need));
    busy[need.resource] = lacking;
  }
  if (!cluster.has_nominees() || (busy > 0).any()) return busy;
  for (const ResourceNeed need : cls.needs) {
    busy[need.resource] = std::ranges::count_if(
        suitable, [&](NodeId node) { return lacks_beside_nominees(cluster, node, need); });
  }
  return busy;
}

}  // namespace

Reason blocking_filter(const NodeKind& kind, const PodClass& cls) {
  const NodeConstraints& constraints = cls.pod->constraints;
  if (!constraints.selects(kind.name, kind.labels)) return Reason::kSelector;
  if (constraints.volume_out_of_reach(kind.name, kind.labels) != nullptr) return Reason::kVolume;
  return any_repels(kind.taints, constraints.tolerations) ? Reason::kTaint : Reason::kCordoned;
}

ChangeLog::Position Diagnosis::expiry() const {
  const std::size_t nodes = nodes_->slot_count();
  return nodes_->changes().end() + (nodes < kSmallCluster ? 1 : nodes);
}

Refusal Diagnosis::why_no_node(ClassId cls) {
  CachedRefusal& cached = cache_.grown_to(cls);
  if (nodes_->changes().end() >= cached.valid_until)
    cached = {examine(cluster_->catalog()[cls]), expiry()};
  return cached.refusal;
}

bool Diagnosis::is_fragmented(ClassId id, int pods) {
  CachedRoom& cached = rooms_.grown_to(id);
  if (nodes_->changes().end() < cached.valid_until) return cached.pods >= pods;
  const PodClass& cls = cluster_->catalog()[id];
  const EligibilityTable::Row& row = eligibility_->of(cls);
  Amounts free = Amounts::Zero(cls.request.size());
  for (const NodeId node : nodes_->slots()) {
    if (!row[nodes_->kind_of(node)].allowed() || !nodes_->could_hold(node, cls)) continue;
    for (const ResourceNeed need : cls.needs)
      free[need.resource] += std::max<std::int64_t>(0, nodes_->idle(node, need.resource));
  }
  cached = {std::numeric_limits<int>::max(), expiry()};
  for (const auto& [resource, amount] : cls.needs)
    cached.pods = std::min(cached.pods, free[resource] / std::max<std::int64_t>(1, amount));
  return cached.pods >= pods;
}

Refusal Diagnosis::examine(const PodClass& cls) const {
  const auto is_at_fault = [](const VolumeTopology& each) { return !each.fault.empty(); };
  if (std::ranges::any_of(cls.pod->constraints.volumes, is_at_fault)) return {Reason::kVolume};
  if (nodes_->count() == 0) return {Reason::kNoNodes};
  const EligibilityTable::Row& row = eligibility_->of(cls);
  if (const auto busy = count_busy(*cluster_, cls, row))
    return {Reason::kInsufficient, most_common(Reason::kInsufficient, *busy).resource};
  Amounts small = Amounts::Zero(cls.request.size());
  Amounts small_anywhere = small;
  for (const NodeId node : nodes_->slots()) {
    if (nodes_->kind_of(node) == NodeTable::kVacant) continue;
    for (const auto& [resource, amount] : cls.needs) {
      if (amount <= nodes_->allocatable(node, resource)) continue;
      small[resource] += row[nodes_->kind_of(node)].allowed() ? 1 : 0;
      ++small_anywhere[resource];
    }
  }
  const Reason blocker = easiest_blocking_filter(*nodes_, cls);
  if (blocker == Reason::kCordoned || blocker == Reason::kTaint) return {blocker};
  if (const Refusal too_large = most_common(Reason::kTooLarge, small)) return too_large;
  return blocker != Reason::kNone ? Refusal{blocker}
                                  : most_common(Reason::kTooLarge, small_anywhere);
}

}  // namespace muster
