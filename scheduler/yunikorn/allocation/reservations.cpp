#include "scheduler/yunikorn/allocation/reservations.hpp"

namespace muster::yunikorn {

NodeId Reservations::node_of(PodId pod) const {
  if (index_of(pod) >= nodes_.size() || !nodes_[pod]) return kNo<NodeId>;
  const NodeId node = *nodes_[pod];
  const bool is_current =
      is_reserved(node) && (*this)[node].pod.sequence == (*cluster_)[pod].sequence;
  return is_current ? node : kNo<NodeId>;
}

std::vector<Reservation> Reservations::of(GroupId group) const {
  std::vector<Reservation> reservations;
  for (const NodeId node : by_group_[group]) reservations.push_back((*this)[node]);
  return reservations;
}

void Reservations::reserve(const Reservation& reservation) {
  const PodId pod = reservation.pod.id;
  const NodeId node = reservation.node;
  if (const NodeId earlier = node_of(pod); earlier != kNo<NodeId>) release(earlier);
  const GroupId group = (*cluster_)[pod].group;
  const AskKind kind{index_of(cluster_->spec_of(group).queue), (*cluster_)[pod].cls};
  entries_.grown_to(node) = {reservation, group, kind};
  nodes_.grown_to(pod) = node;
  by_group_.grown_to(group).push_back(node);
  by_kind_[kind].by_age.emplace(reservation.since, node);
  changed_.insert(group);
  cluster_->touch(node);
}

void Reservations::restore(const ApplicationState& state) {
  for (const Reservation& each : state.reservations) {
    if (cluster_->is(each.pod, PodPhase::kPending) && !is_reserved(each.node) &&
        could_hold(each.node, cluster_->class_of(each.pod.id)))
      reserve(each);
  }
}

void Reservations::release(NodeId node) {
  const Entry entry = *std::exchange(entries_[node], std::nullopt);
  std::erase(by_group_[entry.group], node);
  Nodes& nodes = by_kind_[entry.kind];
  nodes.by_age.erase({entry.reservation.since, node});
  nodes.with_room.erase(node);
  if (nodes.by_age.empty()) by_kind_.erase(entry.kind);
  changed_.insert(entry.group);
  released_ = true;
  cluster_->touch(node);
}

void Reservations::release_stale(GroupId group) {
  for (const NodeId node : std::vector(by_group_.grown_to(group))) {
    const PodRef pod = (*this)[node].pod;
    if (!cluster_->is(pod, PodPhase::kPending) || (*cluster_)[pod.id].group != group) release(node);
  }
}

bool Reservations::could_hold(NodeId node, const PodClass& cls) const {
  const NodeTable& table = cluster_->nodes();
  return table.kind_of(node) != NodeTable::kVacant && table.could_hold(node, cls);
}

std::vector<GroupId> Reservations::catch_up() {
  const NodeTable& table = cluster_->nodes();
  const ChangeLog::Position since = std::exchange(seen_, table.changes().end());
  if (empty()) return {};
  std::vector<NodeId> gone;
  const auto review = [&](NodeId node) {
    if (!is_reserved(node)) return;
    const PodClass& cls = cluster_->catalog()[kind_of(node).cls];
    std::set<NodeId>& with_room = by_kind_[kind_of(node)].with_room;
    if (!could_hold(node, cls)) {
      gone.push_back(node);
    } else if (table.has_room(node, cls)) {
      with_room.insert(node);
    } else {
      with_room.erase(node);
    }
  };
  if (table.changes().reaches(since)) {
    table.changes().since(since, review);
  } else {
    for (const NodeId node : table.slots()) review(node);
  }
  std::vector<GroupId> groups;
  for (const NodeId node : gone) {
    groups.push_back(group_of(node));
    release(node);
  }
  return groups;
}

}  // namespace muster::yunikorn
