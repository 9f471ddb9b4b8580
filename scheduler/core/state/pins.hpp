#pragma once

#include <boost/container/small_vector.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "scheduler/core/state/node_table.hpp"

namespace muster {

// The topology domains to which admitters hold pods. A pin stands for the node selector that a real
// admitter adds to a pod. It is one node, or whichever nodes have some labels.
class Pins {
 public:
  // Holds no node. It is the pin of a pod for which its job's domains have no place yet.
  static constexpr PinId kNowhere{0};

  explicit Pins(const ResourceTable& resources) : resources_(resources.size()) { pins_.add({}); }

  // The pin outlives the node, and then holds none.
  PinId of_node(NodeId node);
  PinId of_labels(const DomainLabels& labels, const NodeTable& nodes);
  // For a node that has come, gone or changed its kind.
  void note_change_of(NodeId node, const NodeTable& nodes);

  // In order of NodeId.
  [[nodiscard]] std::span<const NodeId> nodes(PinId pin) const {
    return {pins_[pin].nodes.data(), pins_[pin].nodes.size()};
  }
  // Empty for the pin of one node.
  [[nodiscard]] const DomainLabels& labels(PinId pin) const { return pins_[pin].labels; }
  // A pod whose pin is kNo may use any node.
  [[nodiscard]] bool allows(PinId pin, NodeId node) const {
    return pin == kNo<PinId> || std::ranges::binary_search(pins_[pin].nodes, node);
  }

  // Adds a pinned pod to what the node carries, or takes it off with a sign of -1.
  void count(NodeId node, const PodClass& cls, int sign);
  // The part of NodeTable::requested that is of pinned pods.
  [[nodiscard]] std::int64_t requested(NodeId node, ResourceId resource) const {
    const std::size_t at = index_of(node) * resources_ + resource;
    return at < requested_.size() ? requested_[at] : 0;
  }

 private:
  struct Pin {
    DomainLabels labels;
    boost::container::small_vector<NodeId, 1> nodes;
  };

  std::size_t resources_;
  IdVector<PinId, Pin> pins_;
  // kNowhere for a node that has no pin yet.
  IdVector<NodeId, PinId> of_node_;
  std::map<DomainLabels, PinId> of_labels_;
  std::vector<std::int64_t> requested_;
};

}  // namespace muster
