#include "scheduler/core/topology/domain_room.hpp"

#include <algorithm>
#include <utility>

#include "base/limits.hpp"

namespace muster {

DomainRoom::DomainRoom(const NodeTable& nodes, const DomainTree& tree, RoomOn room_on)
    : nodes_(&nodes), tree_(&tree), room_on_(std::move(room_on)) {
  on_node_.resize(nodes.slot_count());
  in_domain_.resize(tree.size());
  catch_up();
}

void DomainRoom::catch_up() {
  const ChangeLog& changes = nodes_->changes();
  if (changes.reaches(seen_)) {
    changes.since(seen_, [&](NodeId node) { recount(node); });
  } else {
    for (const NodeId node : (*tree_)[DomainTree::kRoot].nodes) recount(node);
  }
  seen_ = changes.end();
}

void DomainRoom::recount(NodeId node) {
  DomainId domain = tree_->lowest_of(node);
  if (domain == kNo<DomainId>) return;
  const std::int64_t room = room_on_(node);
  const std::int64_t change = room - std::exchange(on_node_[node], room);
  for (; change != 0 && domain != kNo<DomainId>; domain = (*tree_)[domain].parent)
    in_domain_[domain] += change;
}

std::int64_t pods_that_fit(const NodeTable& nodes, NodeId node, const PodClass& cls) {
  std::int64_t pods = limits::kPodsPerJob;
  for (const auto& [resource, amount] : cls.needs)
    pods = std::min(pods, nodes.idle(node, resource) / amount);
  return std::max<std::int64_t>(pods, 0);
}

}  // namespace muster
