#include "scheduler/diagnosis.hpp"

#include <algorithm>

namespace muster {
namespace {

// Below this many nodes every refusal gets a fresh look.
constexpr std::size_t kSmallCluster = 32;

Refusal most_common(Reason reason, const Amounts& nodes_short) {
  ResourceId resource = kNoResource;
  return nodes_short.maxCoeff(&resource) > 0 ? Refusal{reason, resource} : Refusal{};
}

// Why a node that is large enough is closed to the pod, leaving out those it does not ask for.
Reason lock_on(const NodeKind& kind, const PodClass& cls) {
  NodeKind open = kind;
  open.cordoned = false;
  const Reason uncordoned = eligibility(cls.pod->constraints, open).refusal;
  open.taints.clear();
  if (!eligibility(cls.pod->constraints, open).allowed()) return Reason::kSelector;
  return uncordoned == Reason::kNone ? Reason::kCordoned : uncordoned;
}

// The lock that is nearest to opening, on the nodes that are large enough.
Reason nearest_lock(const NodeTable& nodes, const PodClass& cls) {
  IdVector<KindId, char> seen;
  Reason nearest = Reason::kNone;
  for (const NodeId node : nodes.slots()) {
    const KindId kind = nodes.kind_of(node);
    if (!nodes.could_hold(node, cls) || std::exchange(seen.grown_to(kind), 1) != 0) continue;
    const Reason lock = lock_on(nodes.kinds()[kind], cls);
    if (nearest == Reason::kNone || lock < nearest) nearest = lock;
  }
  return nearest;
}

}  // namespace

Refusal Diagnosis::why_no_node(ClassId cls) {
  Finding& finding = findings_.grown_to(cls);
  const ChangeLog::Position now = nodes_->changes().end();
  if (now >= finding.stands_until) {
    const std::size_t nodes = nodes_->slot_count();
    finding = {examine((*catalog_)[cls]), now + (nodes < kSmallCluster ? 1 : nodes)};
  }
  return finding.refusal;
}

Refusal Diagnosis::examine(const PodClass& cls) const {
  if (nodes_->count() == 0) return {Reason::kNoNodes};
  const EligibilityTable::Row& row = eligibility_->of(cls);
  Amounts busy = Amounts::Zero(cls.request.size());
  Amounts small = busy;
  Amounts small_anywhere = busy;
  bool any_would_do = false;
  for (const NodeId node : nodes_->slots()) {
    if (nodes_->kind_of(node) == NodeTable::kVacant) continue;
    const bool allowed = row[nodes_->kind_of(node)].allowed();
    const bool would_do = allowed && nodes_->could_hold(node, cls);
    any_would_do |= would_do;
    for (const auto& [resource, amount] : cls.needs) {
      const bool too_small = amount > nodes_->allocatable(node, resource);
      busy[resource] += would_do && nodes_->lacks(node, {resource, amount}) ? 1 : 0;
      small[resource] += allowed && too_small ? 1 : 0;
      small_anywhere[resource] += too_small ? 1 : 0;
    }
  }
  if (any_would_do)
    return {Reason::kInsufficient, most_common(Reason::kInsufficient, busy).resource};
  const Reason lock = nearest_lock(*nodes_, cls);
  if (lock == Reason::kCordoned || lock == Reason::kTaint) return {lock};
  if (const Refusal too_large = most_common(Reason::kTooLarge, small)) return too_large;
  return lock == Reason::kSelector ? Refusal{lock} : most_common(Reason::kTooLarge, small_anywhere);
}

}  // namespace muster
