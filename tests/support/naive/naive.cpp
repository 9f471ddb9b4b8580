#include "tests/support/naive/naive.hpp"

#include "scheduler/core/placement/node_chooser.hpp"
#include "scheduler/core/registry.hpp"

namespace muster::naive {

std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id) {
  const std::string_view name = traits_of(id).name;
  if (name == "kube") return make_kube(cluster, id);
  return name == "volcano" ? make_volcano(cluster, id) : make_fifo(cluster, id);
}

Eligibility eligibility_on(NodeId node, const PodClass& cls, const Cluster& cluster) {
  const KindId kind = cluster.nodes().kind_of(node);
  if (kind == NodeTable::kVacant) return {.refusal = Reason::kNoNodes};
  return eligibility(cls.pod->constraints, cluster.nodes().kinds()[kind]);
}

void mind_neighbours(std::vector<RatedNode>& nodes, const PodClass& cls, const NodePolicy& policy,
                     const Cluster& cluster) {
  if (nodes.empty() || !cluster.catalog().has_inter_pod_constraints()) return;
  InterPodIndex around(cluster, cls, policy.weights(cls));
  const NodeChooser judge(cluster, policy);
  std::erase_if(nodes, [&](const RatedNode& each) {
    return judge.check_inter_pod(around, each.node, cls) != Reason::kNone;
  });
  around.score(nodes);
}

std::optional<NodeId> best_node(const PodClass& cls, const NodePolicy& policy,
                                const Cluster& cluster) {
  std::vector<RatedNode> feasible;
  for (const NodeId node : cluster.nodes().slots()) {
    Score score = kNoFit;
    policy.rate(cls, {&node, 1}, {&score, 1});
    if (score == kNoFit) continue;
    const Eligibility verdict = eligibility_on(node, cls, cluster);
    if (verdict.allowed()) feasible.push_back({node, verdict.preference, score});
  }
  mind_neighbours(feasible, cls, policy, cluster);
  return best_of(feasible, policy.weights(cls), cluster);
}

}  // namespace muster::naive
