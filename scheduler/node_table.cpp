#include "scheduler/node_table.hpp"

namespace muster {

NodeTable::NodeTable(int resources)
    : allocatable_(0, resources),
      requested_(0, resources),
      scored_(0, 2),
      total_allocatable_(Amounts::Zero(resources)),
      total_requested_(Amounts::Zero(resources)) {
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

void NodeTable::charge(NodeId node, const PodClass& cls, int sign) {
  for (const auto& [resource, amount] : cls.needs) {
    requested_(index_of(node), resource) += sign * amount;
    total_requested_[resource] += sign * amount;
  }
  scored_(index_of(node), kCpu) += sign * cls.scored_cpu;
  scored_(index_of(node), kMemory) += sign * cls.scored_memory;
  touch(node);
}

}  // namespace muster
