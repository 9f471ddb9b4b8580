#include "scheduler/node_chooser.hpp"

#include <algorithm>

namespace muster {

NodeChooser::NodeChooser(const Cluster& cluster, const NodePolicy& policy)
    : cluster_(&cluster),
      policy_(&policy),
      eligibility_(cluster.nodes()),
      index_(cluster, policy, eligibility_),
      diagnosis_(cluster.nodes(), cluster.catalog(), eligibility_) {}

std::optional<NodeId> NodeChooser::best_node(ClassId cls) {
  const auto by_room = index_.best_node(cls);
  if (!minds_neighbours(cls)) return by_room;
  last_objection_.grown_to(cls) = Reason::kNone;
  if (!by_room) return std::nullopt;
  return best_of(feasible_nodes(cls), policy_->weights(cluster_->catalog()[cls]), *cluster_);
}

Refusal NodeChooser::why_no_node(ClassId cls) {
  const Reason objection = last_objection_.grown_to(cls);
  return objection != Reason::kNone ? Refusal{objection} : diagnosis_.why_no_node(cls);
}

std::vector<RatedNode> NodeChooser::nodes_with_room(const PodClass& cls) {
  std::vector<NodeId> allowed;
  for (const NodeId node : cluster_->nodes().slots()) {
    if (eligibility(node, cls).allowed()) allowed.push_back(node);
  }
  std::vector<Score> scores(allowed.size());
  policy_->rate(cls, allowed, scores);
  std::vector<RatedNode> nodes;
  for (std::size_t i = 0; i < allowed.size(); ++i) {
    if (scores[i] != kNoFit)
      nodes.push_back({allowed[i], eligibility(allowed[i], cls).preference, scores[i]});
  }
  return nodes;
}

std::vector<RatedNode> NodeChooser::feasible_nodes(ClassId id) {
  const PodClass& cls = cluster_->catalog()[id];
  std::vector<RatedNode> nodes = nodes_with_room(cls);
  const auto around = neighbourhood(id);
  if (!around) return nodes;
  Reason& first = last_objection_.grown_to(id) = Reason::kNone;
  std::erase_if(nodes, [&](const RatedNode& each) {
    const Reason objection = check_neighbours(*around, each.node, cls);
    if (first == Reason::kNone) first = objection;
    return objection != Reason::kNone;
  });
  around->score(nodes);
  return nodes;
}

std::unique_ptr<Neighbourhood> NodeChooser::neighbourhood(ClassId id) {
  if (!minds_neighbours(id)) return nullptr;
  const PodClass& cls = cluster_->catalog()[id];
  return std::make_unique<Neighbourhood>(*cluster_, cls, policy_->weights(cls));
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
