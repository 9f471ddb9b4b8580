#include "scheduler/core/state/node_table.hpp"

namespace muster {

NodeTable::NodeTable(const ResourceTable& resources)
    : allocatable_(0, resources.size()),
      requested_(0, resources.size()),
      gpu_share_(resources.gpu_share()),
      total_allocatable_(Amounts::Zero(resources.size())),
      total_requested_(Amounts::Zero(resources.size())) {
  kinds_.add({});
}

KindId NodeTable::intern(const NodeKind& kind) {
  const auto [entry, is_new] = kind_ids_.try_emplace(kind);
  if (is_new) entry->second = kinds_.add(entry->first);
  return entry->second;
}

void NodeTable::make_room_for(NodeId node) {
  if (index_of(node) < allocatable_.rows()) return;
  const Eigen::Index rows = 2 * allocatable_.rows() + 8;
  for (Columns* columns : {&allocatable_, &requested_}) {
    columns->conservativeResizeLike(Columns::Zero(rows, columns->cols()));
  }
}

NodeId NodeTable::add(KindId kind, const Amounts& allocatable) {
  const NodeId node = kind_of_.acquire();
  sequences_.grown_to(node) = ++nodes_created_;
  make_room_for(node);
  allocatable_.row(index_of(node)) = allocatable.transpose();
  total_allocatable_ += allocatable;
  NodeLoad& load = loads_.grown_to(node) = {.pods_free = static_cast<double>(allocatable[kPods]),
                                            .is_ordinary = true};
  for (const ResourceId resource : {kCpu, kMemory}) {
    load.of[resource].allocatable = std::max(1.0, static_cast<double>(allocatable[resource]));
    load.is_ordinary &= allocatable[resource] > 0 && allocatable[resource] < kMostForDoubles;
  }
  if (gpu_share_ != kNoResource) devices_.grown_to(node) = Devices(allocatable[gpu_share_]);
  set_kind(node, kind);
  return node;
}

void NodeTable::remove(NodeId node) {
  total_requested_ -= requested_.row(index_of(node)).transpose();
  total_allocatable_ -= allocatable_.row(index_of(node)).transpose();
  for (Columns* columns : {&allocatable_, &requested_}) columns->row(index_of(node)).setZero();
  loads_[node] = {};
  std::erase_if(claim_users_, [&](const auto& each) { return each.first.second == node; });
  sequences_[node] = 0;
  set_kind(node, kVacant);
  kind_of_.release(node);
}

void NodeTable::set_kind(NodeId node, KindId kind) {
  kind_of_[node] = kind;
  last_change_of_kind_ = changes_.end();
  changes_of_kind_.emplace_back(last_change_of_kind_, node);
  while (!changes_.reaches(changes_of_kind_.front().first)) changes_of_kind_.pop_front();
  touch(node);
}

Devices::Slot NodeTable::charge(NodeId node, const PodClass& cls) {
  count(node, cls, 1);
  return cls.gpu_share > 0 ? devices_[node].take(cls.gpu_share) : Devices::Slot{0};
}

void NodeTable::release(NodeId node, const PodClass& cls, Devices::Slot device) {
  count(node, cls, -1);
  if (cls.gpu_share > 0) devices_[node].give_back(cls.gpu_share, device);
}

bool NodeTable::serves_shared_claims(NodeId node, const PodClass& cls) const {
  if (cls.shared_claims.empty()) return true;
  Amounts wanted = cls.request;
  for (const SharedClaim& claim : cls.shared_claims) {
    if (claim_users_.contains({claim.id, node})) continue;
    const auto elsewhere = claim_users_.lower_bound({claim.id, NodeId{0}});
    if (elsewhere != claim_users_.end() && elsewhere->first.first == claim.id) return false;
    for (const auto& [resource, amount] : claim.needs) {
      wanted[resource] += amount;
      if (wanted[resource] > idle(node, resource)) return false;
    }
  }
  return true;
}

void NodeTable::count(NodeId node, const SharedClaim& claim, int sign) {
  const int users = claim_users_[{claim.id, node}] += sign;
  if (users == 0) claim_users_.erase({claim.id, node});
  if (users != (sign > 0 ? 1 : 0)) return;
  for (const auto& [resource, amount] : claim.needs) {
    requested_(index_of(node), resource) += sign * amount;
    total_requested_[resource] += sign * amount;
  }
}

void NodeTable::count(NodeId node, const PodClass& cls, int sign) {
  for (const SharedClaim& claim : cls.shared_claims) count(node, claim, sign);
  for (const auto& [resource, amount] : cls.needs) {
    requested_(index_of(node), resource) += sign * amount;
    total_requested_[resource] += sign * amount;
  }
  NodeLoad& load = loads_[node];
  load.of[kCpu].requested = static_cast<double>(requested(node, kCpu));
  load.of[kMemory].requested = static_cast<double>(requested(node, kMemory));
  load.of[kCpu].scored += static_cast<double>(sign * cls.scored_cpu);
  load.of[kMemory].scored += static_cast<double>(sign * cls.scored_memory);
  load.pods_free -= sign;
  touch(node);
}

}  // namespace muster
