#include "models/kube/racks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"

namespace muster {
namespace {

// Such as "h100-rack-3".
std::string label_of_domain(const NodePool& pool, const TopologyLevel& level, std::size_t index) {
  if (index < level.values.size()) return level.values[index];
  return fmt::format("{}-{}-{}", pool.name, level.label.substr(level.label.rfind('/') + 1),
                     index + 1);
}

// A domain ends where its parent does. An empty pool keeps one, so that it has a name and labels.
std::vector<NodePool> split_by(const TopologyLevel& level, const std::vector<NodePool>& parents) {
  std::vector<NodePool> domains;
  for (const NodePool& parent : parents) {
    int first = 0;
    do {
      const std::size_t index = domains.size();
      if (index == limits::kRacks) {
        throw InputError(parent.origin,
                         fmt::format("the pool would have over {} racks", limits::kRacks),
                         "give the lowest level of its topology more nodes");
      }
      NodePool& domain = domains.emplace_back(parent);
      domain.count =
          std::min(level.nodes[std::min(index, level.nodes.size() - 1)], parent.count - first);
      domain.nodes_before += first;
      domain.kind.labels[level.label] = label_of_domain(parent, level, index);
      first += domain.count;
    } while (first < parent.count);
  }
  return domains;
}

}  // namespace

std::vector<NodePool> split_into_racks(const NodePool& pool) {
  std::vector<NodePool> racks = {pool};
  if (!pool.topology) return racks;
  for (const TopologyLevel& level : *pool.topology) racks = split_by(level, racks);
  for (NodePool& rack : racks) {
    const int left = std::max(0, pool.committed - rack.nodes_before);
    rack.committed = &rack == &racks.back() ? left : std::min(left, rack.count);
  }
  return racks;
}

int whole_count_of(const std::vector<NodePool>& pools, std::size_t index) {
  if (!pools[index].topology) return pools[index].count;
  int count = 0;
  for (const NodePool& rack : pools)
    count += rack.topology == pools[index].topology ? rack.count : 0;
  return count;
}

void grow_whole_pool(std::vector<NodePool>& pools, std::size_t index, int more) {
  if (!pools[index].topology) {
    pools[index].count += more;
    return;
  }
  NodePool whole = pools[index];
  whole.count = whole_count_of(pools, index) + more;
  whole.nodes_before = whole.committed = 0;
  const std::vector<NodePool> racks = split_into_racks(whole);
  auto next = racks.begin();
  for (NodePool& rack : pools) {
    if (rack.topology == whole.topology) rack.count = next++->count;
  }
  pools.insert(pools.end(), next, racks.end());
}

}  // namespace muster
