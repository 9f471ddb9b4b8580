#include "scheduler/volcano/session/session.hpp"

#include <algorithm>

#include "scheduler/core/placement/node_scan.hpp"
#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/session/nominations.hpp"
#include "scheduler/volcano/topology/node_scores.hpp"

namespace muster::volcano {

Session::Session(Cluster& cluster, SchedulerId scheduler)
    : cluster_(&cluster),
      scheduler_(scheduler),
      rules_(cluster),
      tasks_(cluster, rules_.config().evicts()),
      policy_(cluster, scheduler, &tasks_),
      chooser_(cluster, policy_),
      queues_(cluster),
      hypernodes_(rules_.config().votes(Plugin::kNetworkTopology)
                      ? std::make_unique<HyperNodes>(cluster)
                      : nullptr),
      scores_by_topology_(rules_.config().votes(Plugin::kNetworkTopology, Vote::kNodeOrder)),
      walk_(rules_) {}

void Session::open(const QueueCache& cache, Cycle& cycle) {
  cycle_ = &cycle;
  ++cycles_;
  tasks_.begin_cycle();
  queues_.open(cache);
  if (hypernodes_) hypernodes_->open();
}

void Session::close() {
  while (!held_.empty()) held_.pop_back();
  for (const NodeId node : tasks_.nodes_with_unlisted_pods()) cluster_->touch(node);
  cycle_ = nullptr;
}

bool Session::has_topology_scores(const NodeSearch& search) const {
  return scores_by_topology_ && !hypernodes_->tree()[search.within].children.empty() &&
         (search.packs ? rules_.config().topology.packs_normal_pods : search.near != kNo<DomainId>);
}

void Session::add_topology_scores(const PodClass& cls, const NodeSearch& search,
                                  std::vector<RatedNode>& nodes) const {
  if (nodes.size() < 2 || !has_topology_scores(search)) return;
  const TopologyWeights& weights = rules_.config().topology;
  if (search.packs) {
    add_packing_scores(*hypernodes_, weights, cls, nodes);
  } else {
    add_nearness_scores(*hypernodes_, weights, *cluster_, search.near, search.peers, nodes);
  }
}

std::optional<NodeId> Session::best_node(ClassId id, PinId pin, const NodeSearch& search) {
  const bool is_anywhere = search.within == DomainTree::kRoot;
  if (is_anywhere && !has_topology_scores(search)) return chooser_.best_node(id, pin);
  const PodClass& cls = cluster_->catalog()[id];
  std::vector<RatedNode> nodes =
      is_anywhere ? chooser_.feasible_nodes(id)
                  : chooser_.feasible_among(id, hypernodes_->tree()[search.within].nodes);
  std::erase_if(nodes,
                [&](const RatedNode& each) { return !cluster_->pins().allows(pin, each.node); });
  add_topology_scores(cls, search, nodes);
  return best_of(std::move(nodes), policy_.weights(cls), *cluster_);
}

std::optional<Session::NodeChoice> Session::choose_node(ClassId id, PinId pin,
                                                        const NodeSearch& search) {
  if (const auto node = best_node(id, pin, search)) return NodeChoice{*node, true};
  const PodClass& cls = cluster_->catalog()[id];
  std::vector<RatedNode> later;
  for (const NodeId node : cluster_->nodes_with_terminating_pods()) {
    if (!is_within(search, node)) continue;
    const Eligibility verdict = chooser_.eligibility(node, cls);
    if (!verdict.allowed() || !cluster_->pins().allows(pin, node) || !policy_.fits_later(node, cls))
      continue;
    later.push_back({node, verdict.preference, policy_.score(node, cls)});
  }
  if (const auto inter_pod = later.empty() ? nullptr : chooser_.inter_pod_index(id)) {
    std::erase_if(later, [&](const RatedNode& each) {
      return !passes_inter_pod(inter_pod.get(), each.node, cls);
    });
    inter_pod->score(later);
  }
  add_topology_scores(cls, search, later);
  const auto node = best_of(std::move(later), policy_.weights(cls), *cluster_);
  return node ? std::optional(NodeChoice{*node, false}) : std::nullopt;
}

std::optional<Session::NodeChoice> Session::choose_node(PodId pod, const NodeSearch& search) {
  const ClassId id = (*cluster_)[pod].cls;
  const PodClass& cls = cluster_->catalog()[id];
  const NodeId node = nominated_node(pod);
  const PinId pin = (*cluster_)[pod].pin;
  if (node != kNo<NodeId> && is_within(search, node) && cluster_->pins().allows(pin, node) &&
      chooser_.eligibility(node, cls).allowed() && policy_.fits_later(node, cls) &&
      passes_inter_pod(chooser_.inter_pod_index(id).get(), node, cls)) {
    return NodeChoice{node, cluster_->nodes().has_room(node, cls)};
  }
  return choose_node(id, pin, search);
}

NodeId Session::nominated_node(PodId pod) const {
  const auto nomination = nomination_of(*cluster_, pod);
  return nomination ? nomination->existing_node(*cluster_) : kNo<NodeId>;
}

bool Session::awaits_terminating_pods(GroupId group) {
  return std::ranges::any_of((*cluster_)[group].pods, [&](PodId pod) {
    const NodeId node = (*cluster_)[pod].nominated;
    return node != kNo<NodeId> && cluster_->nodes_with_terminating_pods().contains(node) &&
           (tasks_.cleared_nodes().contains(pod) || nominated_node(pod) == node ||
            !cluster_->nodes().has_room(node, cluster_->class_of(pod)));
  });
}

void Session::refuse(GroupId id, Refusal why) {
  const Group& group = (*cluster_)[id];
  cycle_->refused.push_back({group.job, why});
  refusal_of_peers(group) = {why, cycles_};
}

void Session::refuse_like_its_peers(GroupId id) {
  const Group& group = (*cluster_)[id];
  if (group.phase != GroupPhase::kPending && group.pending == 0) return;
  const DatedRefusal& peers = refusal_of_peers(group);
  if (peers.cycle == cycles_) cycle_->refused.push_back({group.job, peers.why});
}

void Session::hold(Transaction trial) {
  if (!trial.empty()) held_.push_back(std::move(trial));
}

const std::vector<QueueId>& Session::queues_in_order() {
  order_.assign(queues_.active().begin(), queues_.active().end());
  // In a hierarchy the order need not be transitive, which only a stable sort survives.
  std::ranges::stable_sort(order_, [&](QueueId a, QueueId b) { return queues_.precedes(a, b); });
  return order_;
}

}  // namespace muster::volcano
