#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/scenario/scenario.hpp"
#include "scheduler/core/topology/domain_tree.hpp"

namespace muster::volcano {

// A HyperNode object: a rack, a block or the like.
struct HyperNode {
  std::string name;
  Origin origin;
  int tier = 0;
  std::string tier_name;
  // Whether the controller made it from the nodes' labels.
  bool is_discovered = false;
  // Its members. Linking adds the Node objects that match `node_patterns` to `node_names`.
  std::vector<std::string> node_names;
  std::vector<std::string> node_patterns;
  std::vector<LabelSelector> node_selectors;
  std::vector<std::string> children;
};

// The HyperNodes among the inputs, and those that Volcano's controller would make.
struct HyperNodeList {
  std::vector<HyperNode> items;
  // For each of the controller's networkTopologyTypes, the node labels of tier 1, tier 2 and so on.
  std::vector<std::vector<std::string>> tier_labels;

  [[nodiscard]] bool empty() const { return items.empty() && tier_labels.empty(); }
  // By name.
  [[nodiscard]] std::map<std::string, int> named_tiers() const;
};

[[nodiscard]] inline const HyperNodeList& hypernodes_in(const SchedulerSettings& settings) {
  return settings.plugins.get<HyperNodeList>();
}

// Finds the HyperNodes that hold a node.
class Membership {
 public:
  // From the widest down.
  using Chain = std::vector<DomainTree::Step>;

  // `list` must outlive it.
  explicit Membership(const HyperNodeList& list);

  // One for each HyperNode that has the node as a member of its own, the longest first.
  [[nodiscard]] std::vector<Chain> chains_of(const NodeKind& node) const;

 private:
  using Items = std::vector<const HyperNode*>;

  void add(const HyperNode& item, const LabelSelector& selector);
  [[nodiscard]] Items holders_of(const NodeKind& node) const;

  const HyperNodeList* list_;
  // By the child's name. A parent whose tier is not above its child's is left out.
  std::map<std::string, const HyperNode*> parents_;
  std::map<std::string, Items> by_node_name_;
  // The HyperNodes with a selector, by a label that the selector needs if there is one.
  std::map<std::pair<std::string, std::string>, Items> by_label_;
  Items unindexed_;
};

// The nodes, in the HyperNodes that hold them. Its root is Volcano's HyperNode of the whole
// cluster.
[[nodiscard]] DomainTree tree_of(const NodeTable& nodes, const Membership& membership);
// The tier of that HyperNode. A HyperNode that has no nodes raises it too.
[[nodiscard]] int top_tier_of(const DomainTree& tree, const HyperNodeList& list);

}  // namespace muster::volcano
