#include "scheduler/yunikorn/allocation/reservations.hpp"

namespace muster::yunikorn {

NodeId Reservations::node_of(PodId pod) const {
  if (index_of(pod) >= nodes_.size() || !nodes_[pod]) return kNo<NodeId>;
  const NodeId node = *nodes_[pod];
  const bool is_current =
      is_reserved(node) && holder_of(node).sequence == (*cluster_)[pod].sequence;
  return is_current ? node : kNo<NodeId>;
}

void Reservations::reserve(NodeId node, PodId pod) {
  if (const NodeId earlier = node_of(pod); earlier != kNo<NodeId>) release(earlier);
  const GroupId group = (*cluster_)[pod].group;
  holders_.grown_to(node) = {cluster_->ref(pod), group};
  nodes_.grown_to(pod) = node;
  by_group_.grown_to(group).push_back(node);
  ++count_;
  cluster_->touch(node);
}

void Reservations::release(NodeId node) {
  holders_[node].reset();
  --count_;
  released_ = true;
  cluster_->touch(node);
}

void Reservations::release_stale(GroupId group) {
  std::erase_if(by_group_.grown_to(group), [&](NodeId node) {
    if (!is_reserved(node) || group_of(node) != group) return true;
    if (!cluster_->is(holder_of(node), PodPhase::kPending)) release(node);
    return !is_reserved(node);
  });
}

std::vector<NodeId> Reservations::changed() {
  const NodeTable& table = cluster_->nodes();
  const ChangeLog::Position since = std::exchange(seen_, table.changes().end());
  std::vector<NodeId> nodes;
  const auto note = [&](NodeId node) {
    if (is_reserved(node)) nodes.push_back(node);
  };
  if (empty()) return nodes;
  if (table.changes().reaches(since)) {
    table.changes().since(since, note);
  } else {
    for (const NodeId node : table.slots()) note(node);
  }
  return nodes;
}

}  // namespace muster::yunikorn
