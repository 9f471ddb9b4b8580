#include "scheduler/volcano/topology/hypernode_list.hpp"

#include <algorithm>
#include <functional>

#include "base/maps.hpp"

namespace muster::volcano {

std::map<std::string, int> HyperNodeList::named_tiers() const {
  std::map<std::string, int> tiers;
  for (const HyperNode& item : items) {
    if (!item.tier_name.empty()) tiers.try_emplace(item.tier_name, item.tier);
  }
  for (const std::vector<std::string>& labels : tier_labels) {
    int tier = 0;
    for (const std::string& label : labels) tiers.try_emplace(label, ++tier);
  }
  return tiers;
}

Membership::Membership(const HyperNodeList& list) : list_(&list) {
  std::map<std::string_view, int> tiers;
  for (const HyperNode& item : list.items) tiers[item.name] = item.tier;
  for (const HyperNode& item : list.items) {
    for (const std::string& child : item.children) {
      if (tiers[child] < item.tier) parents_.try_emplace(child, &item);
    }
    for (const std::string& name : item.node_names) by_node_name_[name].push_back(&item);
    for (const LabelSelector& selector : item.node_selectors) add(item, selector);
  }
}

void Membership::add(const HyperNode& item, const LabelSelector& selector) {
  // The last is the likeliest to be narrow, as "rack" sorts after "block".
  const auto requirements = selector.requirements | std::views::reverse;
  const auto needed = std::ranges::find(requirements, Requirement::Operator::kIn, &Requirement::op);
  if (needed == requirements.end()) {
    unindexed_.push_back(&item);
    return;
  }
  for (const std::string& value : needed->values) by_label_[{needed->key, value}].push_back(&item);
}

Membership::Items Membership::holders_of(const NodeKind& node) const {
  Items holders = unindexed_;
  for (const auto& [key, value] : node.labels) {
    if (const auto found = by_label_.find({key, value}); found != by_label_.end())
      append_to(holders, found->second);
  }
  std::erase_if(holders, [&](const HyperNode* item) {
    return std::ranges::none_of(
        item->node_selectors, [&](const LabelSelector& each) { return each.matches(node.labels); });
  });
  if (const auto found = by_node_name_.find(node.name); found != by_node_name_.end())
    append_to(holders, found->second);
  return holders;
}

std::vector<Membership::Chain> Membership::chains_of(const NodeKind& node) const {
  std::vector<Chain> chains;
  for (const HyperNode* item : holders_of(node)) {
    Chain& chain = chains.emplace_back();
    while (item != nullptr) {
      chain.push_back({item->name, item->tier});
      const auto parent = parents_.find(item->name);
      item = parent == parents_.end() ? nullptr : parent->second;
    }
  }
  for (const std::vector<std::string>& labels : list_->tier_labels) {
    Chain chain;
    for (const std::string& label : labels) {
      const auto found = node.labels.find(label);
      if (found == node.labels.end()) break;
      chain.push_back({found->second, static_cast<int>(chain.size()) + 1});
    }
    if (!chain.empty()) chains.push_back(std::move(chain));
  }
  for (Chain& chain : chains) std::ranges::reverse(chain);
  std::ranges::stable_sort(chains, std::greater(), [](const Chain& each) { return each.size(); });
  return chains;
}

DomainTree tree_of(const NodeTable& nodes, const Membership& membership) {
  IdVector<KindId, DomainTree::Path> paths;
  const auto path_of_node = [&](NodeId node) {
    DomainTree::Path& path = paths.grown_to(nodes.kind_of(node));
    if (!path) {
      const auto chains = membership.chains_of(nodes.kinds()[nodes.kind_of(node)]);
      path = chains.empty() ? Membership::Chain() : chains.front();
    }
    return path;
  };
  return {nodes, path_of_node};
}

int top_tier_of(const DomainTree& tree, const HyperNodeList& list) {
  int top = tree[DomainTree::kRoot].tier;
  for (const HyperNode& item : list.items) top = std::max(top, item.tier + 1);
  return top;
}

}  // namespace muster::volcano
