#include "scheduler/core/placement/node_chooser.hpp"

#include <algorithm>

namespace muster {
namespace {

// Bounds the memory of the cached InterPodIndexes, each of which has an entry for every node.
constexpr std::size_t kMostNodesKept = 1'000'000;

}  // namespace

NodeChooser::NodeChooser(const Cluster& cluster, const NodePolicy& policy)
    : cluster_(&cluster),
      policy_(&policy),
      eligibility_(cluster.nodes()),
      index_(cluster, policy, eligibility_),
      diagnosis_(cluster, eligibility_) {}

std::optional<NodeId> NodeChooser::best_node(ClassId id) {
  if (!checks_inter_pod(id)) return index_.best_node(id);
  const PodClass& cls = cluster_->catalog()[id];
  Reason& first = last_rejection_.grown_to(id) = Reason::kNone;
  if (!index_.best_node(id)) return std::nullopt;
  InterPodIndex& inter_pod = kept_inter_pod_index(id);
  if (inter_pod.has_preferences())
    return best_of(feasible_nodes(id), policy_->weights(cls), *cluster_);
  const InterPodIndex::QuickFilter quick_filter = inter_pod.quick_filter();
  NodeId first_with_room = kNo<NodeId>;
  const auto best = index_.best_node(id, [&](NodeId node) {
    first_with_room = std::min(first_with_room, node);
    return quick_filter.passes(node) && check_inter_pod(inter_pod, node, cls) == Reason::kNone;
  });
  if (!best) first = check_inter_pod(inter_pod, first_with_room, cls);
  return best;
}

Refusal NodeChooser::why_no_node(ClassId cls) {
  const Reason rejection = last_rejection_.grown_to(cls);
  return rejection != Reason::kNone ? Refusal{rejection} : diagnosis_.why_no_node(cls);
}

Refusal NodeChooser::why_no_node(ClassId id, PinId pin) {
  if (pin == kNo<PinId>) return why_no_node(id);
  if (pin == Pins::kNowhere && !cluster_->nodes_with_terminating_pods().empty())
    return {Reason::kVacating};
  if (cluster_->pins().nodes(pin).empty()) return {Reason::kTopology};
  if (const Reason rejection = last_rejection_.grown_to(id); rejection != Reason::kNone)
    return {rejection};
  const PodClass& cls = cluster_->catalog()[id];
  Reason filter = Reason::kNone;
  for (const NodeId node : cluster_->pins().nodes(pin)) {
    filter = eligibility(node, cls).refusal;
    if (filter != Reason::kNone) continue;
    const auto need = std::ranges::find_if(
        cls.needs, [&](const ResourceNeed& each) { return cluster_->nodes().lacks(node, each); });
    return need == cls.needs.end() ? Refusal{Reason::kReserved}
                                   : Refusal{Reason::kInsufficient, need->resource};
  }
  return {filter};
}

std::optional<NodeId> NodeChooser::best_node_among(ClassId id, std::span<const NodeId> nodes) {
  return best_of(feasible_among(id, nodes), policy_->weights(cluster_->catalog()[id]), *cluster_);
}

std::vector<RatedNode> NodeChooser::feasible_among(ClassId id, std::span<const NodeId> nodes) {
  const PodClass& cls = cluster_->catalog()[id];
  scores_.resize(nodes.size());
  policy_->rate(cls, nodes, scores_);
  const EligibilityTable::Row& row = eligibility_.of(cls);
  std::vector<RatedNode> feasible;
  feasible.reserve(nodes.size());
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const Eligibility& verdict = row[cluster_->nodes().kind_of(nodes[index])];
    if (verdict.allowed() && scores_[index] != kNoFit)
      feasible.push_back({nodes[index], verdict.preference, scores_[index]});
  }
  apply_inter_pod(id, feasible);
  return feasible;
}

std::vector<RatedNode> NodeChooser::feasible_nodes(ClassId id) {
  std::vector<RatedNode> nodes = index_.nodes_with_room(id);
  apply_inter_pod(id, nodes);
  return nodes;
}

void NodeChooser::apply_inter_pod(ClassId id, std::vector<RatedNode>& nodes) {
  if (!checks_inter_pod(id)) return;
  const PodClass& cls = cluster_->catalog()[id];
  InterPodIndex& inter_pod = kept_inter_pod_index(id);
  Reason& first = last_rejection_.grown_to(id) = Reason::kNone;
  std::erase_if(nodes, [&](const RatedNode& each) {
    const Reason rejection = check_inter_pod(inter_pod, each.node, cls);
    if (first == Reason::kNone) first = rejection;
    return rejection != Reason::kNone;
  });
  inter_pod.score(nodes);
}

std::unique_ptr<InterPodIndex> NodeChooser::inter_pod_index(ClassId id) {
  if (!checks_inter_pod(id)) return nullptr;
  const PodClass& cls = cluster_->catalog()[id];
  return std::make_unique<InterPodIndex>(*cluster_, cls, policy_->weights(cls));
}

InterPodIndex& NodeChooser::kept_inter_pod_index(ClassId id) {
  if (!kept_.contains(id) && kept_.size() * cluster_->nodes().slot_count() > kMostNodesKept)
    kept_.clear();
  const PodClass& cls = cluster_->catalog()[id];
  InterPodIndex& inter_pod =
      kept_.try_emplace(id, *cluster_, cls, policy_->weights(cls)).first->second;
  inter_pod.catch_up();
  return inter_pod;
}

bool NodeChooser::checks_inter_pod(ClassId id) {
  const Catalog& catalog = cluster_->catalog();
  if (!catalog.has_inter_pod_constraints()) return false;
  std::optional<bool>& known = checks_inter_pod_.grown_to(id);
  if (known) return *known;
  const PodTemplate& pod = *catalog[id].pod;
  const auto concerns_pod = [&](const PodTemplate* other) {
    const PodAffinity& affinity = other->pod_affinity;
    return std::ranges::any_of(
        std::array{&affinity.required, &affinity.forbidden, &affinity.preferred},
        [&](const auto* terms) {
          return std::ranges::any_of(*terms, [&](const auto& term) {
            return selects(term, *other, pod, catalog.settings());
          });
        });
  };
  known = pod.has_inter_pod_constraints() ||
          std::ranges::any_of(catalog.pods_with_affinity(), concerns_pod);
  return *known;
}

Reason NodeChooser::check_inter_pod(InterPodIndex& inter_pod, NodeId node, const PodClass& cls,
                                    PodId itself) const {
  const auto check = [&] {
    const Reason reason = inter_pod.ports_clash(node) ? Reason::kPorts : inter_pod.check(node);
    return reason != Reason::kNone || cluster_->nodes().serves_shared_claims(node, cls)
               ? reason
               : Reason::kSharedClaim;
  };
  const auto count_nominees = [&](int sign) {
    for (const PodId nominee : cluster_->nominees_of(node)) {
      if (nominee != itself && policy_->yields_to(cls, cluster_->class_of(nominee))) {
        inter_pod.count((*cluster_)[nominee], node, sign);
      }
    }
  };
  if (cluster_->nominees_of(node).empty()) return check();
  count_nominees(1);
  const Reason with_them = check();
  count_nominees(-1);
  return with_them != Reason::kNone ? with_them : check();
}

}  // namespace muster
