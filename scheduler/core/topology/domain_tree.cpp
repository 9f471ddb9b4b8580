#include "scheduler/core/topology/domain_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace muster {

DomainTree::DomainTree(const NodeTable& nodes, const std::function<Path(NodeId)>& path_of)
    : lowest_(nodes.slot_count(), kNo<DomainId>), as_of_(nodes.last_change_of_kind()) {
  domains_.add({.tier = 1});
  std::map<std::pair<DomainId, std::string>, DomainId> known;
  for (const NodeId node : nodes.slots()) {
    if (nodes.kind_of(node) == NodeTable::kVacant) continue;
    const Path path = path_of(node);
    if (!path) continue;
    DomainId at = kRoot;
    domains_[at].nodes.push_back(node);
    for (const Step& step : *path) {
      const auto [entry, is_new] = known.try_emplace({at, step.name});
      if (is_new) entry->second = domains_.add({step.name, step.tier, at});
      at = entry->second;
      domains_[at].nodes.push_back(node);
      domains_[kRoot].tier = std::max(domains_[kRoot].tier, step.tier + 1);
    }
    lowest_[index_of(node)] = at;
  }
  for (const auto& [key, id] : known) domains_[key.first].children.push_back(id);
  std::uint32_t rank = 0;
  for (std::vector<DomainId> open = {kRoot}; !open.empty();) {
    Domain& domain = domains_[open.back()];
    open.pop_back();
    domain.rank = rank++;
    open.insert(open.end(), domain.children.rbegin(), domain.children.rend());
  }
}

DomainTree DomainTree::by_labels(const NodeTable& nodes, std::span<const std::string> labels,
                                 const std::function<bool(const NodeKind&)>& includes) {
  const auto path_of = [&](NodeId node) -> Path {
    const NodeKind& kind = nodes.kinds()[nodes.kind_of(node)];
    if (!includes(kind)) return std::nullopt;
    std::vector<Step> path;
    for (const std::string& label : labels) {
      const auto tier = static_cast<int>(labels.size() - path.size());
      if (label == kHostnameLabel && kind.name.empty()) {
        // The padding makes the order of names that of creation.
        path.push_back({fmt::format("{:010}", nodes.sequence_of(node)), tier});
      } else if (const auto found = kind.labels.find(label); found != kind.labels.end()) {
        path.push_back({found->second, tier});
      } else if (label == kHostnameLabel) {
        path.push_back({kind.name, tier});
      } else {
        return std::nullopt;
      }
    }
    return path;
  };
  return {nodes, path_of};
}

DomainId DomainTree::widest_up_to(int tier, DomainId id) const {
  DomainId widest = kNo<DomainId>;
  for (; id != kNo<DomainId> && domains_[id].tier <= tier; id = domains_[id].parent) widest = id;
  return widest;
}

std::vector<DomainId> DomainTree::widest_up_to(int tier) const {
  std::vector<DomainId> found;
  for (std::vector<DomainId> open = {kRoot}; !open.empty();) {
    const DomainId id = open.back();
    open.pop_back();
    const Domain& domain = domains_[id];
    if (domain.tier <= tier) {
      found.push_back(id);
    } else {
      open.insert(open.end(), domain.children.rbegin(), domain.children.rend());
    }
  }
  return found;
}

}  // namespace muster
