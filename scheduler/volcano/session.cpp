#include "scheduler/volcano/session.hpp"

#include <algorithm>

#include "scheduler/node_scan.hpp"

namespace muster::volcano {

Session::Session(Cluster& cluster, SchedulerId scheduler)
    : cluster_(&cluster),
      policy_(cluster, scheduler),
      eligibility_(cluster.nodes()),
      index_(cluster, policy_, eligibility_),
      diagnosis_(cluster.nodes(), cluster.catalog(), eligibility_),
      queues_(cluster),
      walk_(cluster) {}

void Session::open(const Ledger& ledger, Turn& turn) {
  turn_ = &turn;
  refusals_.clear();
  queues_.open(ledger);
}

void Session::close() {
  while (!held_.empty()) held_.pop_back();
  turn_ = nullptr;
}

std::optional<Session::Spot> Session::find_spot(ClassId id) {
  if (const auto node = find_node_now(id)) return Spot{*node, true};
  const PodClass& cls = cluster_->catalog()[id];
  const EligibilityTable::Row& row = eligibility_.of(cls);
  std::vector<RatedNode> later;
  for (const NodeId node : cluster_->vacating()) {
    const Eligibility& verdict = row[cluster_->nodes().kind_of(node)];
    if (!verdict.allowed() || !policy_.fits_later(node, cls)) continue;
    later.push_back({node, verdict.preference, policy_.score(node, cls)});
  }
  const auto node = best_of(std::move(later), policy_.weights(cls), *cluster_);
  return node ? std::optional(Spot{*node, false}) : std::nullopt;
}

void Session::refuse(GroupId id, Refusal why) {
  const Group& group = (*cluster_)[id];
  turn_->refused.push_back({group.job, why});
  refusals_[{group.spec, group.phase == GroupPhase::kPending}] = why;
}

void Session::refuse_like_its_peers(GroupId id) {
  const Group& group = (*cluster_)[id];
  const bool at_gate = group.phase == GroupPhase::kPending;
  const auto peer = refusals_.find({group.spec, at_gate});
  if (peer != refusals_.end() && (at_gate || group.pending > 0)) {
    turn_->refused.push_back({group.job, peer->second});
  }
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
