#include "analysis/explain/node_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "models/kube/pool_name.hpp"
#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/kube/placement/kube_policy.hpp"

namespace muster {
namespace {

constexpr std::string_view kFits = "fits";

std::vector<std::string> reasons_against(const NodeKind& kind, const NodeConstraints& constraints) {
  std::vector<std::string> reasons;
  if (eligibility(constraints, kind).refusal == Reason::kCordoned) reasons.emplace_back("cordoned");
  for (const Taint& taint : repelling_taints(kind.taints, constraints.tolerations))
    reasons.push_back("taint " + taint.text());
  for (const auto& [key, value] : constraints.node_selector) {
    if (!has_labels(kind.labels, {{key, value}}))
      reasons.push_back(fmt::format("lacks the label {}={}", key, value));
  }
  if (!constraints.affinity.allows(kind.name, kind.labels))
    reasons.emplace_back("outside its node affinity");
  if (const VolumeTopology* volume = constraints.volume_out_of_reach(kind.name, kind.labels))
    reasons.push_back("its volume needs " + volume->text());
  return reasons;
}

class RoleFit {
 public:
  RoleFit(const RolePlan& role, const RunState& world)
      : role_(&role),
        world_(&world),
        nodes_(&world.cluster.nodes()),
        cls_(&world.cluster.catalog()[role.cls]),
        policy_(world.cluster),
        chooser_(world.cluster, policy_),
        inter_pod_index_(chooser_.inter_pod_index(role.cls)) {}

  // Returns whether any node would take the pod.
  bool add_node_groups(std::vector<NodesWithAnswer>& groups) {
    std::map<std::pair<std::string, std::string>, int> counts;
    for (const NodeId node : nodes_->slots()) {
      if (nodes_->kind_of(node) != NodeTable::kVacant)
        ++counts[{listed_name(*world_->machines[node].plan->pool), answer_of(node)}];
    }
    for (const auto& [key, count] : counts)
      groups.push_back({role_->role->name, key.first, count, key.second});
    return std::ranges::any_of(counts,
                               [](const auto& entry) { return entry.first.second == kFits; });
  }

  [[nodiscard]] std::vector<std::string> why_not() {
    const std::string& name = role_->role->name;
    if (nodes_->count() == 0) return {"no node is ready"};
    if (most_free(*cls_, kPods, *nodes_) < 0)
      return {"taints, cordons or selectors close every node to the " + name};
    std::vector<std::string> sentences;
    for (const ResourceNeed& need : cls_->needs) {
      if (most_free(*cls_, need.resource, *nodes_) < need.amount)
        sentences.push_back(lack_of(need));
    }
    if (!sentences.empty()) return sentences;
    if (any_has_room_) return {"the pods around each node with room keep the " + name + " off it"};
    return {"fragmentation: each thing that the " + name +
            " needs is free somewhere, but no node has them all"};
  }

 private:
  [[nodiscard]] std::int64_t room_when_empty(NodeId node, ResourceId resource) const {
    std::int64_t room = nodes_->idle(node, resource);
    for (const PodId pod : world_->cluster.pods_on(node)) {
      if (!world_->jobs[world_->cluster[pod].owner.job].is_daemon())
        room += world_->cluster.class_of(pod).request[resource];
    }
    return room;
  }

  std::string answer_of(NodeId node) {
    std::vector<std::string> reasons =
        reasons_against(nodes_->kinds()[nodes_->kind_of(node)], cls_->pod->constraints);
    for (const auto& [resource, amount] : cls_->needs) {
      const std::string& name = world_->compiled->resources().name(resource);
      if (amount > room_when_empty(node, resource)) {
        reasons.push_back("too small in " + name);
      } else if (nodes_->lacks(node, {resource, amount}) &&
                 chooser_.eligibility(node, *cls_).allowed()) {
        reasons.push_back("too little free " + name);
      }
    }
    any_has_room_ |= reasons.empty();
    const Reason inter_pod =
        inter_pod_index_ ? chooser_.check_inter_pod(*inter_pod_index_, node, *cls_) : Reason::kNone;
    if (inter_pod != Reason::kNone) reasons.emplace_back(code_of(inter_pod));
    return reasons.empty() ? std::string(kFits) : joined(reasons, ", ");
  }

  std::string lack_of(const ResourceNeed& need) {
    const ResourceTable& resources = world_->compiled->resources();
    const auto text = [&](std::int64_t amount) {
      return amount_text(resources, need.resource, static_cast<double>(amount));
    };
    std::int64_t in_all = 0;
    std::int64_t largest = 0;
    for (const NodeId node : nodes_->slots()) {
      if (!chooser_.eligibility(node, *cls_).allowed()) continue;
      in_all += std::max<std::int64_t>(0, nodes_->idle(node, need.resource));
      largest = std::max(largest, room_when_empty(node, need.resource));
    }
    const std::string& name = resources.name(need.resource);
    const auto derivation = role_->role->derivations.find(name);
    std::string needed = text(need.amount);
    if (derivation != role_->role->derivations.end()) {
      // Sidecars or an overlay may have changed the request since it was derived.
      const std::string total = fmt::format("{}Mi", need.amount >> 20);
      needed = derivation->second.text.starts_with(total)
                   ? derivation->second.text
                   : fmt::format("{}, with {}'s {}", needed, derivation->second.framework,
                                 derivation->second.text);
    }
    if (largest == 0) {
      return fmt::format("the {} needs {} {}, and no node that it may use has any",
                         role_->role->name, name, needed);
    }
    std::string cause =
        fmt::format("{}: {} is free in all", in_all >= need.amount ? "fragmentation" : "shortage",
                    text(in_all));
    if (largest < need.amount)
      cause = "even with only its DaemonSets, the largest has " + text(largest);
    return fmt::format("the {} needs {} {}; the roomiest node that it may use has {} free ({})",
                       role_->role->name, name, needed,
                       text(most_free(*cls_, need.resource, *nodes_)), cause);
  }

  const RolePlan* role_;
  const RunState* world_;
  const NodeTable* nodes_;
  const PodClass* cls_;
  kube::KubePolicy policy_;
  NodeChooser chooser_;
  std::unique_ptr<InterPodIndex> inter_pod_index_;
  bool any_has_room_ = false;
};

}  // namespace

std::int64_t most_free(const PodClass& cls, ResourceId resource, const NodeTable& nodes) {
  EligibilityTable eligibility(nodes);
  const EligibilityTable::Row& row = eligibility.of(cls);
  std::int64_t most = -1;
  for (const NodeId node : nodes.slots()) {
    if (row[nodes.kind_of(node)].allowed())
      most = std::max({most, std::int64_t{0}, nodes.idle(node, resource)});
  }
  return most;
}

Gate node_gate(const ExplainContext& context, std::vector<NodesWithAnswer>& groups) {
  Gate gate{"nodeFit"};
  // A dump's pods differ in their labels, so each has a separate role. Equal roles are reported
  // once.
  std::set<std::tuple<std::string, ConstraintsId, std::string>> seen;
  for (const ExplainContext::UnplacedPods& unplaced : context.unplaced_pods()) {
    const Role& role = *unplaced.role->role;
    if (!seen.emplace(role.name, context.compiled().catalog()[unplaced.role->cls].constraints,
                      describe(requests_of(role.pod)))
             .second)
      continue;
    RoleFit fit(*unplaced.role, context.world());
    if (fit.add_node_groups(groups)) continue;
    gate.blocks = true;
    for (std::string& sentence : fit.why_not()) gate.details.push_back(std::move(sentence));
  }
  gate.details.erase(std::unique(gate.details.begin(), gate.details.end()), gate.details.end());
  return gate;
}

}  // namespace muster
