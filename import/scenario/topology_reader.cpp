#include "import/scenario/topology_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "document/scalars.hpp"

namespace muster {
namespace {

struct TopologyLevel {
  std::string label;
  int nodes = 1;
};

// From the widest down.
std::vector<TopologyLevel> read_levels(const Value& topology, const NodePool& pool) {
  std::vector<TopologyLevel> levels;
  for (const Value& entry : topology.list()) {
    entry.allow_only({"label", "nodes"});
    const Value& label = entry.require("label");
    const std::string key = as_name(label);
    if (key == kHostnameLabel) label.refuse("but each node is a host already", "remove this level");
    if (pool.kind.labels.contains(key))
      label.refuse("but the pool gives all its nodes one value of it", "remove one of the two");
    if (std::ranges::count(levels, key, &TopologyLevel::label) > 0)
      label.refuse("which an earlier level has too", "give each level its own label");
    levels.push_back({key, integer_in(1, limits::kNodes)(entry.require("nodes"))});
  }
  std::ranges::stable_sort(levels, std::greater(), &TopologyLevel::nodes);
  return levels;
}

// The label's value for the pool's `number`th domain of the level, such as "h100-rack-3".
std::string domain_name(const NodePool& pool, const TopologyLevel& level, int number) {
  return fmt::format("{}-{}-{}", pool.name, level.label.substr(level.label.rfind('/') + 1), number);
}

}  // namespace

std::vector<NodePool> split_into_racks(NodePool pool, const Value& topology) {
  const std::vector<TopologyLevel> levels = read_levels(topology, pool);
  if (levels.empty()) return {std::move(pool)};
  if (pool.max) {
    throw InputError(topology.origin, "muster cannot tell in which rack an autoscaled node lands",
                     "give the pool a count, or make each rack a pool with its own label");
  }
  std::vector<NodePool> parts = {pool};
  parts.front().nodes_before = 0;
  for (const TopologyLevel& level : levels) {
    std::vector<NodePool> domains;
    for (const NodePool& whole : parts) {
      // An empty pool keeps one domain, so that it still has a name and labels.
      for (int first = 0; first < std::max(whole.count, 1); first += level.nodes) {
        if (std::ssize(domains) == limits::kRacks) {
          throw InputError(topology.origin,
                           fmt::format("the pool would have over {} racks", limits::kRacks),
                           "give its lowest level more nodes");
        }
        NodePool& domain = domains.emplace_back(whole);
        domain.count = std::min(level.nodes, whole.count - first);
        domain.nodes_before = whole.nodes_before.value_or(0) + first;
        domain.kind.labels[level.label] =
            domain_name(pool, level, static_cast<int>(domains.size()));
      }
    }
    parts = std::move(domains);
  }
  for (NodePool& rack : parts) {
    const int left = std::max(0, pool.committed - rack.nodes_before.value_or(0));
    rack.committed = &rack == &parts.back() ? left : std::min(left, rack.count);
  }
  return parts;
}

}  // namespace muster
