#include "scheduler/node_table.hpp"

namespace muster {

NodeTable::NodeTable(const ResourceTable& resources)
    : allocatable_(0, resources.size()),
      requested_(0, resources.size()),
      scored_(0, 2),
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
  for (Columns* columns : {&allocatable_, &requested_, &scored_}) {
    columns->conservativeResizeLike(Columns::Zero(rows, columns->cols()));
  }
}

NodeId NodeTable::add(KindId kind, const Amounts& allocatable) {
  const NodeId node = kind_of_.acquire();
  make_room_for(node);
  allocatable_.row(index_of(node)) = allocatable.transpose();
  total_allocatable_ += allocatable;
  if (gpu_share_ != kNoResource) devices_.grown_to(node) = Devices(allocatable[gpu_share_]);
  set_kind(node, kind);
  return node;
}

void NodeTable::remove(NodeId node) {
  total_requested_ -= requested_.row(index_of(node)).transpose();
  total_allocatable_ -= allocatable_.row(index_of(node)).transpose();
  for (Columns* columns : {&allocatable_, &requested_, &scored_})
    columns->row(index_of(node)).setZero();
  set_kind(node, kVacant);
  kind_of_.release(node);
}

void NodeTable::set_kind(NodeId node, KindId kind) {
  kind_of_[node] = kind;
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

void NodeTable::count(NodeId node, const PodClass& cls, int sign) {
  for (const auto& [resource, amount] : cls.needs) {
    requested_(index_of(node), resource) += sign * amount;
    total_requested_[resource] += sign * amount;
  }
  scored_(index_of(node), kCpu) += sign * cls.scored_cpu;
  scored_(index_of(node), kMemory) += sign * cls.scored_memory;
  touch(node);
}

}  // namespace muster
