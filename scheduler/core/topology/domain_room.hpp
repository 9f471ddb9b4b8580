#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "scheduler/core/topology/domain_tree.hpp"

namespace muster {

// How many pods of one shape each domain of a tree has room for. It follows the change log, so a
// count costs the nodes that changed and not the cluster.
class DomainRoom {
 public:
  // The pods that a node has room for. It may change only when the change log names the node.
  using RoomOn = std::function<std::int64_t(NodeId)>;

  // `nodes` and `tree` must outlive it, and the tree must stay current.
  DomainRoom(const NodeTable& nodes, const DomainTree& tree, RoomOn room_on);

  void catch_up();
  // These two are as of the last catch_up.
  [[nodiscard]] std::int64_t operator[](DomainId domain) const { return in_domain_[domain]; }
  [[nodiscard]] std::int64_t operator[](NodeId node) const { return on_node_[node]; }

 private:
  void recount(NodeId node);

  const NodeTable* nodes_;
  const DomainTree* tree_;
  RoomOn room_on_;
  IdVector<NodeId, std::int64_t> on_node_;
  IdVector<DomainId, std::int64_t> in_domain_;
  ChangeLog::Position seen_ = ChangeLog::kStart;
};

// How many more pods of the class the node's free resources hold. Taints and selectors are not
// tested.
[[nodiscard]] std::int64_t pods_that_fit(const NodeTable& nodes, NodeId node, const PodClass& cls);

}  // namespace muster
