#include "scheduler/volcano/session/session.hpp"

#include <algorithm>

#include "scheduler/core/placement/node_scan.hpp"
#include "scheduler/volcano/details.hpp"

namespace muster::volcano {

Session::Session(Cluster& cluster, SchedulerId scheduler)
    : cluster_(&cluster),
      scheduler_(scheduler),
      rules_(cluster),
      policy_(cluster, scheduler),
      chooser_(cluster, policy_),
      queues_(cluster),
      walk_(rules_),
      evicts_(rules_.config().runs(VolcanoConfig::Action::kPreempt) ||
              rules_.config().runs(VolcanoConfig::Action::kReclaim)) {}

void Session::open(const QueueCache& cache, Cycle& cycle) {
  cycle_ = &cycle;
  ++cycles_;
  queues_.open(cache);
}

void Session::close() {
  while (!held_.empty()) held_.pop_back();
  cycle_ = nullptr;
}

std::optional<Session::NodeChoice> Session::choose_node(ClassId id) {
  if (const auto node = chooser_.best_node(id)) return NodeChoice{*node, true};
  const PodClass& cls = cluster_->catalog()[id];
  std::vector<RatedNode> later;
  for (const NodeId node : cluster_->nodes_with_terminating_pods()) {
    const Eligibility verdict = chooser_.eligibility(node, cls);
    if (!verdict.allowed() || !policy_.fits_later(node, cls)) continue;
    later.push_back({node, verdict.preference, policy_.score(node, cls)});
  }
  if (const auto inter_pod = later.empty() ? nullptr : chooser_.inter_pod_index(id)) {
    std::erase_if(later, [&](const RatedNode& each) {
      return !passes_inter_pod(inter_pod.get(), each.node, cls);
    });
    inter_pod->score(later);
  }
  const auto node = best_of(std::move(later), policy_.weights(cls), *cluster_);
  return node ? std::optional(NodeChoice{*node, false}) : std::nullopt;
}

std::optional<Session::NodeChoice> Session::choose_node(PodId pod) {
  const ClassId id = (*cluster_)[pod].cls;
  const PodClass& cls = cluster_->catalog()[id];
  const NodeId node = cleared_for(pod);
  if (node != kNo<NodeId> && chooser_.eligibility(node, cls).allowed() &&
      policy_.fits_later(node, cls) &&
      passes_inter_pod(chooser_.inter_pod_index(id).get(), node, cls)) {
    return NodeChoice{node, cluster_->nodes().has_room(node, cls)};
  }
  return choose_node(id);
}

NodeId Session::cleared_for(PodId pod) {
  return evicts_ ? task_state_of(pod).cleared : kNo<NodeId>;
}

Session::TaskState& Session::task_state_of(PodId pod) {
  TaskState& state = task_states_.grown_to(pod);
  if (state.sequence != (*cluster_)[pod].sequence) state = {(*cluster_)[pod].sequence};
  return state;
}

bool Session::awaits_terminating_pods(GroupId group) {
  return std::ranges::any_of((*cluster_)[group].pods, [&](PodId pod) {
    const NodeId node = (*cluster_)[pod].nominated;
    return node != kNo<NodeId> && cluster_->nodes_with_terminating_pods().contains(node) &&
           (cleared_for(pod) == node || !cluster_->nodes().has_room(node, cluster_->class_of(pod)));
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
  std::ranges::sort(order_, [&](QueueId a, QueueId b) { return queues_.precedes(a, b); });
  return order_;
}

}  // namespace muster::volcano
