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

std::optional<Session::Spot> Session::find_spot(ClassId id) {
  if (const auto node = chooser_.best_node(id)) return Spot{*node, true};
  const PodClass& cls = cluster_->catalog()[id];
  std::vector<RatedNode> later;
  for (const NodeId node : cluster_->vacating()) {
    const Eligibility verdict = chooser_.eligibility(node, cls);
    if (!verdict.allowed() || !policy_.fits_later(node, cls)) continue;
    later.push_back({node, verdict.preference, policy_.score(node, cls)});
  }
  if (const auto around = later.empty() ? nullptr : chooser_.inter_pod_index(id)) {
    std::erase_if(later, [&](const RatedNode& each) {
      return !passes_inter_pod(around.get(), each.node, cls);
    });
    around->score(later);
  }
  const auto node = best_of(std::move(later), policy_.weights(cls), *cluster_);
  return node ? std::optional(Spot{*node, false}) : std::nullopt;
}

std::optional<Session::Spot> Session::find_spot(PodId pod) {
  const ClassId id = (*cluster_)[pod].cls;
  const PodClass& cls = cluster_->catalog()[id];
  const NodeId node = cleared_for(pod);
  if (node != kNo<NodeId> && chooser_.eligibility(node, cls).allowed() &&
      policy_.fits_later(node, cls) &&
      passes_inter_pod(chooser_.inter_pod_index(id).get(), node, cls)) {
    return Spot{node, cluster_->nodes().has_room(node, cls)};
  }
  return find_spot(id);
}

NodeId Session::cleared_for(PodId pod) { return evicts_ ? marks_of(pod).cleared : kNo<NodeId>; }

Session::Marks& Session::marks_of(PodId pod) {
  Marks& marks = marks_.grown_to(pod);
  if (marks.sequence != (*cluster_)[pod].sequence) marks = {(*cluster_)[pod].sequence};
  return marks;
}

bool Session::awaits_departures(GroupId group) {
  return std::ranges::any_of((*cluster_)[group].pods, [&](PodId pod) {
    const NodeId node = (*cluster_)[pod].nominated;
    return node != kNo<NodeId> && cluster_->vacating().contains(node) &&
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
