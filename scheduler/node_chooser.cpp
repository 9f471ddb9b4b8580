#include "scheduler/node_chooser.hpp"

#include <algorithm>

namespace muster {
namespace {

// A neighbourhood keeps a few figures for each node.
constexpr std::size_t kMostNodesKept = 1'000'000;

}  // namespace

NodeChooser::NodeChooser(const Cluster& cluster, const NodePolicy& policy)
    : cluster_(&cluster),
      policy_(&policy),
      eligibility_(cluster.nodes()),
      index_(cluster, policy, eligibility_),
      diagnosis_(cluster.nodes(), cluster.catalog(), eligibility_) {}

std::optional<NodeId> NodeChooser::best_node(ClassId id) {
  if (!minds_neighbours(id)) return index_.best_node(id);
  const PodClass& cls = cluster_->catalog()[id];
  Reason& first = last_objection_.grown_to(id) = Reason::kNone;
  if (!index_.best_node(id)) return std::nullopt;
  Neighbourhood& around = kept_neighbourhood(id);
  if (around.has_preferences())
    return best_of(feasible_nodes(id), policy_->weights(cls), *cluster_);
  const Neighbourhood::Sieve sieve = around.sieve();
  NodeId first_with_room = kNo<NodeId>;
  const auto best = index_.best_node(id, [&](NodeId node) {
    first_with_room = std::min(first_with_room, node);
    return sieve.passes(node) && check_neighbours(around, node, cls) == Reason::kNone;
  });
  if (!best) first = check_neighbours(around, first_with_room, cls);
  return best;
}

Refusal NodeChooser::why_no_node(ClassId cls) {
  const Reason objection = last_objection_.grown_to(cls);
  return objection != Reason::kNone ? Refusal{objection} : diagnosis_.why_no_node(cls);
}

std::vector<RatedNode> NodeChooser::feasible_nodes(ClassId id) {
  const PodClass& cls = cluster_->catalog()[id];
  std::vector<RatedNode> nodes = index_.nodes_with_room(id);
  if (!minds_neighbours(id)) return nodes;
  Neighbourhood& around = kept_neighbourhood(id);
  Reason& first = last_objection_.grown_to(id) = Reason::kNone;
  std::erase_if(nodes, [&](const RatedNode& each) {
    const Reason objection = check_neighbours(around, each.node, cls);
    if (first == Reason::kNone) first = objection;
    return objection != Reason::kNone;
  });
  around.score(nodes);
  return nodes;
}

std::unique_ptr<Neighbourhood> NodeChooser::neighbourhood(ClassId id) {
  if (!minds_neighbours(id)) return nullptr;
  const PodClass& cls = cluster_->catalog()[id];
  return std::make_unique<Neighbourhood>(*cluster_, cls, policy_->weights(cls));
}

Neighbourhood& NodeChooser::kept_neighbourhood(ClassId id) {
  if (!kept_.contains(id) && kept_.size() * cluster_->nodes().slot_count() > kMostNodesKept)
    kept_.clear();
  const PodClass& cls = cluster_->catalog()[id];
  Neighbourhood& around =
      kept_.try_emplace(id, *cluster_, cls, policy_->weights(cls)).first->second;
  around.catch_up();
  return around;
}

bool NodeChooser::minds_neighbours(ClassId id) {
  const Catalog& catalog = cluster_->catalog();
  if (!catalog.has_neighbourly_pods()) return false;
  std::optional<bool>& known = minds_neighbours_.grown_to(id);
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
  known = pod.is_neighbourly() || std::ranges::any_of(catalog.pods_with_affinity(), concerns_pod);
  return *known;
}

Reason NodeChooser::check_neighbours(Neighbourhood& around, NodeId node, const PodClass& cls,
                                     PodId itself) const {
  const auto check = [&] { return around.ports_clash(node) ? Reason::kPorts : around.check(node); };
  const auto count_nominees = [&](int sign) {
    for (const PodId nominee : cluster_->nominees_of(node)) {
      if (nominee != itself && policy_->yields_to(cls, cluster_->class_of(nominee))) {
        around.count((*cluster_)[nominee], node, sign);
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
