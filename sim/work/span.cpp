#include "sim/work/span.hpp"

#include <algorithm>

namespace muster {
namespace {

// A node that lacks the label shares no domain with another.
bool share_a_domain(NodeId one, NodeId other, const std::string& label, const NodeTable& nodes) {
  if (one == other) return true;
  const Labels& first = nodes.kinds()[nodes.kind_of(one)].labels;
  const auto own = first.find(label);
  return own != first.end() && has_labels(nodes.kinds()[nodes.kind_of(other)].labels, {*own});
}

}  // namespace

double stretch_of_span(const Job& job, const Cluster& cluster) {
  const auto& slowdowns = job.policy().span_slowdown;
  if (!slowdowns || job.plan->work != WorkModelKind::kSteady) return 1;
  std::vector<NodeId> nodes;
  for (const PodId id : job.attempt.pods) {
    const Pod& pod = cluster[id];
    if (pod.phase == PodPhase::kRunning && job.role_of(pod).role->kind == RoleKind::kWorker)
      nodes.push_back(pod.node);
  }
  double slowest = 0;
  for (const auto& entry : *slowdowns) {
    const auto is_near = [&](NodeId node) {
      return share_a_domain(nodes.front(), node, entry.first, cluster.nodes());
    };
    if (!std::ranges::all_of(nodes, is_near)) slowest = std::max(slowest, entry.second);
  }
  return 1 + slowest;
}

}  // namespace muster
